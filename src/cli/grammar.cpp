#include "cli/grammar.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cli/commands.hpp"
#include "ods/error.hpp"

namespace ods::cli {
namespace {

using Options = std::vector<Option>;

Option on_switch(std::string_view names, bool Arguments::* field, std::string_view help) {
  return {names, "", help,
          [field](Arguments& arguments, const std::string& /*value*/) { arguments.*field = true; }};
}

template <class Field>
Option text(std::string_view names, std::string_view value_name, Field Arguments::* field,
            std::string_view help) {
  return {names, value_name, help, [field](Arguments& arguments, const std::string& value) {
            if (value.empty()) throw Error("it is empty");
            arguments.*field = value;
          }};
}

Option required(Option option) {
  option.is_required = true;
  return option;
}

Option selector(std::string_view names, std::vector<std::string> Arguments::* field, std::string_view help) {
  return {names, "SELECTOR", help,
          [field](Arguments& arguments, const std::string& value) { (arguments.*field).push_back(value); }};
}

Option duration(std::string_view names, std::optional<Duration> Arguments::* field, std::string_view help,
                Duration least = {}) {
  return {names, "DURATION", help, [=](Arguments& arguments, const std::string& value) {
            arguments.*field = parse_duration(value);
            if (arguments.*field < least) {
              throw Error(fmt::format("'{}' is not a duration such as 45m, 4h or 1d", value));
            }
          }};
}

template <class Value, class Field>
Option choice(std::string_view names, Field Arguments::* field,
              const std::vector<std::pair<std::string, Value>>& values, std::string_view help) {
  Option option{names, "CHOICE", help, {}};
  for (const auto& value : values) option.choices.push_back(value.first);
  option.store = [field, values, choices = option.choices](Arguments& arguments, const std::string& value) {
    const auto chosen = std::ranges::find(values, value, &std::pair<std::string, Value>::first);
    if (chosen == values.end()) {
      throw Error(fmt::format("'{}' is not one of {}", value, fmt::join(choices, ", ")));
    }
    arguments.*field = chosen->second;
  };
  return option;
}

template <class Number>
Option number(std::string_view names, std::optional<Number> Arguments::* field, std::string_view help) {
  return {names, "NUMBER", help, [field](Arguments& arguments, const std::string& value) {
            constexpr Number kMost{1'000'000'000};
            Number read{};
            const char* end = value.data() + value.size();
            if (std::from_chars(value.data(), end, read).ptr != end || !(read > 0 && read <= kMost)) {
              throw Error(fmt::format("'{}' is not a number above 0", value));
            }
            arguments.*field = read;
          }};
}

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.append_range(group);
  return all;
}

using Formats = std::vector<std::pair<std::string, Format>>;

Options output(Formats formats) {
  formats.insert(formats.begin(), {{"table", Format::Table}, {"json", Format::Json}});
  return {choice<Format>("-o,--output", &Arguments::format, formats, "Output format"),
          {"--json", "", "Same as -o json",
           [](Arguments& arguments, const std::string& /*value*/) { arguments.format = Format::Json; }},
          choice<Color>("--color", &Arguments::color,
                        {{"auto", Color::Auto}, {"always", Color::Always}, {"never", Color::Never}},
                        "When to use colour"),
          on_switch("-v,--verbose", &Arguments::verbose, "Log each step"),
          on_switch("-q,--quiet", &Arguments::quiet, "Log only errors")};
}

/// For each command that reads a project.
Options everywhere(Formats formats = {}) {
  return join(
      {{selector("-s,--select", &Arguments::select, "Only these nodes, in dbt's syntax"),
        selector("--exclude", &Arguments::exclude, "Leave these nodes out"),
        choice<Defaults>("--defaults", &Arguments::defaults,
                         {{"dbt-state", Defaults::DbtState}, {"conservative", Defaults::Conservative}},
                         "Default to 45m or to 0, whatever nodes set")},
       output(std::move(formats))});
}

Options artifact() {
  return {text("PATH", "PATH", &Arguments::path, "Project, target folder, artifact, or -"),
          choice<ArtifactFormat>(
              "--artifacts", &Arguments::artifacts,
              {{"manifest", ArtifactFormat::Manifest}, {"info-schema", ArtifactFormat::InformationSchema}},
              "Which to read where a folder has both")};
}

Option now() {
  return {"--now", "INSTANT", "Decide as of this RFC 3339 time",
          [](Arguments& arguments, const std::string& value) {
            arguments.now = parse_instant(value);
            if (!arguments.now) {
              throw Error(fmt::format("'{}' is not a time such as 2027-01-02T09:00:00Z", value));
            }
          }};
}

Option state_file() {
  return text("--state-file", "PATH", &Arguments::state_file, "A file or bucket address [ODS_STATE_FILE]");
}

Options state() {
  return {text("--env", "NAME", &Arguments::env, "The dbt target's name [ODS_ENV]"), state_file()};
}

Option keep_history() {
  return duration("--keep-history", &Arguments::keep_history, "How long to keep runs. Default: 90d");
}

Option since() {
  return duration("--since", &Arguments::since, "Only the runs of the last 7d, say", Duration{1});
}

Option config() { return text("--config", "PATH", &Arguments::config, "Default: ods.toml in the project"); }

Option evidence_age() {
  return duration("--max-evidence-age", &Arguments::max_evidence_age,
                  "Distrust older measurements. Default: 1h");
}
Option run_every() {
  return duration("--run-every", &Arguments::run_every, "The time between scheduled runs", Duration{1});
}
Option survey(std::string_view help) { return text("--survey", "PATH", &Arguments::survey, help); }
Option force() { return on_switch("--force", &Arguments::force, "Build everything selected"); }

Options policies() {
  return join({artifact(),
               {on_switch("--summary", &Arguments::summary, "One screen of counts"),
                on_switch("--check", &Arguments::check, "Exit 1 if a listed node is never reused")},
               everywhere({{"csv", Format::Csv}, {"markdown", Format::Markdown}})});
}

Options explain() {
  return join({{required(text("NODE", "NODE", &Arguments::node, "A name, unique_id, fqn or file"))},
               artifact(),
               state(),
               {now(), evidence_age()},
               everywhere({{"markdown", Format::Markdown}})});
}

Options audit() {
  return join(
      {artifact(),
       {duration("--max-tolerance", &Arguments::max_tolerance, "Report tolerances above this"),
        choice<FailOn>("--fail-on", &Arguments::fail_on,
                       {{"error", FailOn::Error}, {"warning", FailOn::Warning}, {"never", FailOn::Never}},
                       "What makes it exit 1. Default: error"),
        config(), text("--explain", "RULE", &Arguments::explained_rule, "Print a rule's manual page, or all"),
        now()},
       everywhere({{"markdown", Format::Markdown}, {"github", Format::Github}, {"sarif", Format::Sarif}})});
}

Options lag() {
  return join(
      {artifact(),
       {run_every(), duration("--max-lag", &Arguments::max_lag, "Exit 1 if a listed node can pass this")},
       everywhere({{"markdown", Format::Markdown}, {"mermaid", Format::Mermaid}})});
}

Options diff() {
  return join(
      {{required(text("BASE", "PATH", &Arguments::base, "The artifact to compare with"))},
       artifact(),
       {choice<FailOn>("--fail-on", &Arguments::fail_on,
                       {{"loosened", FailOn::Loosened}, {"any", FailOn::Any}, {"never", FailOn::Never}},
                       "What makes it exit 1. Default: never"),
        run_every()},
       everywhere({{"markdown", Format::Markdown}})});
}

Options plan() {
  return join({artifact(),
               state(),
               {text("--write-selection", "PATH", &Arguments::selection_folder,
                     "Start a run; write the due nodes for dbt"),
                on_switch("--check", &Arguments::check, "Exit 1 if anything selected is due"), force(), now(),
                evidence_age(), keep_history(), survey("What dbt printed for ods state survey")},
               everywhere({{"markdown", Format::Markdown}, {"selector", Format::Selector}})});
}

Options survey_text() { return join({artifact(), state(), everywhere()}); }

Options record() {
  return join({artifact(),
               state(),
               {now(), evidence_age(), keep_history(), survey("A survey from after the run"),
                text("--dbt-log", "PATH", &Arguments::dbt_log, "Its JSON dbt.log, or query_log.sql")},
               everywhere()});
}

Options build() {
  return join({{text("--dbt", "PATH", &Arguments::dbt, "The dbt program. Default: dbt"),
                on_switch("--dry-run", &Arguments::dry_run, "Stop after the plan"),
                on_switch("--shadow", &Arguments::shadow, "Build everything, and check the plan"), force(),
                keep_history()},
               state(),
               {now()},
               everywhere()});
}

Options environments() {
  const Option remove{
      "--remove", "NAME", "Forget this one, or TARGET/SCHEMA",
      [](Arguments& arguments, const std::string& value) { arguments.removed.push_back(value); }};
  return join({{remove, state_file()}, output({{"markdown", Format::Markdown}})});
}

Options history() {
  return join(
      {{text("NODE", "NODE", &Arguments::node, "Only this node's builds")},
       state(),
       {since(), number("--limit", &Arguments::limit, "How many runs. Default in a table: 30"), now()},
       output({{"markdown", Format::Markdown}})});
}

Options about_savings() {
  return join({artifact(),
               state(),
               {since(),
                number("--cost-per-hour", &Arguments::cost_per_hour, "The price of an hour of the warehouse"),
                config(), now()}});
}

Options savings() { return join({about_savings(), everywhere({{"markdown", Format::Markdown}})}); }

Options report() {
  return join(
      {about_savings(), {run_every()}, everywhere({{"html", Format::Html}, {"markdown", Format::Markdown}})});
}

constexpr std::array<Command, 13> kCommands{{
    {"policies", "Show each node's policy and where it came from",
     "  ods state policies\n  ods state policies --summary\n  ods state policies target/manifest.json -s "
     "tag:finance -o csv",
     run_policies, policies},
    {"explain", "Show everything about one node",
     "  ods state explain orders\n  ods state explain customers.v2 --env prod", run_explain, explain},
    {"audit", "Find settings that are wrong or over a limit",
     "  ods state audit --max-tolerance 4h\n  ods state audit --fail-on warning -o github\n  ods state audit "
     "--explain starved-by-quorum",
     run_audit, audit},
    {"lag", "Show how stale each node and exposure can get",
     "  ods state lag --run-every 1h --max-lag 6h\n  ods state lag -s exposure:revenue_dashboard -o mermaid",
     run_lag, lag},
    {"diff", "Show which policies changed between two artifacts",
     "  ods state diff prod/manifest.json\n  ods state diff base/target target --fail-on loosened -o "
     "markdown",
     run_diff, diff},
    {"survey", "Print Jinja that looks at the warehouse",
     "  ods state survey --env prod > survey.sql\n  dbt compile -q --no-write-json --inline \"$(cat "
     "survey.sql)\" > found.txt\n  ods state plan --env prod --survey found.txt",
     run_survey, survey_text},
    {"plan", "Decide what must be built now, and why",
     "  ods state plan --env prod\n  ods state plan --env prod --write-selection .ods/due", run_plan, plan},
    {"record", "Remember what a finished dbt run built", "  ods state record --env prod", run_record, record},
    {"build", "Survey, plan, run dbt and record",
     "  ods state build\n  ods state build --force -s orders+\n  ods state build -- --target prod --vars "
     "'{region: eu}'",
     run_build, build},
    {"history", "Show past runs, or one node's builds",
     "  ods state history --since 7d\n  ods state history orders --env prod", run_history, history},
    {"savings", "Show what reuse has saved, and what more would",
     "  ods state savings --since 7d --cost-per-hour 4", run_savings, savings},
    {"report", "Show all of it; one HTML page unless to a terminal",
     "  ods state report -o html > report.html", run_report, report},
    {"environments", "List or remove the state's environments",
     "  ods state environments\n  ods state environments --remove ci/pr_42", run_environments, environments},
}};

}  // namespace

std::span<const Command> all_commands() { return kCommands; }

}  // namespace ods::cli
