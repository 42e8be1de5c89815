#include "dbt/run/command_lines.hpp"

#include <array>

#include "core/text.hpp"
#include "dbt/run/bare_project.hpp"

namespace ods::dbt {
namespace {

constexpr std::array kSelecting{
    "select", "exclude", "selector", "resource-types", "exclude-resource-types", "indirect-selection",
    "state"};
constexpr std::array kConsole{"quiet", "debug", "print", "log-level", "log-format", "use-colors"};
constexpr std::array kLogFile{"log-path", "log-format-file", "log-level-file", "log-file-max-bytes"};
constexpr std::array kProfile{"target", "profile", "profiles-dir", "vars"};
constexpr std::array kDeferring{"defer", "defer-state"};

// A flag that is in none of these lists goes to `dbt parse`, which refuses it if it is misspelt.
constexpr std::array kBuildOnly{"full-refresh",
                                "empty",
                                "sample",
                                "event-time-start",
                                "event-time-end",
                                "favor-state",
                                "store-failures",
                                "show",
                                "export-saved-queries",
                                "include-saved-query",
                                "threads",
                                "fail-fast",
                                "record-timing-info",
                                "sqlparse",
                                "static-analysis",
                                "limit",
                                "output",
                                "force-node-selection",
                                "run-cache-mode",
                                "manage-state",
                                "with-sample",
                                "sampled",
                                "write-catalog",
                                "write-index",
                                "write-metadata",
                                "write-lineage",
                                "generate-info-schema",
                                "info-schema-dir",
                                "invocation-id"};

// dbt 1.7 takes these only before the command.
constexpr std::array kFirst{"warn-error", "warn-error-options", "log-format"};

bool is_for_parsing(std::string_view flag) {
  return !is_one_of(flag, kSelecting) && !is_one_of(flag, kConsole) && !is_one_of(flag, kLogFile) &&
         !is_one_of(flag, kDeferring) && !is_one_of(flag, kBuildOnly);
}

void append(DbtCall& call, std::initializer_list<std::string> words) {
  call.words.insert(call.words.end(), words);
}

/// By its variable, which every version takes, wherever the flag would have to stand.
void override_setting(DbtCall& call, std::string_view name, std::optional<std::string> value) {
  call.variables[variable_for("DBT_ENGINE_", name)] = std::nullopt;
  call.variables[variable_for("DBT_", name)] = std::move(value);
}

}  // namespace

DbtCall CommandLines::call(std::string_view command,
                           const std::function<bool(std::string_view)>& takes) const {
  DbtCall made{{program_}};
  for (const bool is_first : {true, false}) {
    if (!is_first) made.words.emplace_back(command);
    for (const Flag& flag : settings_.flags()) {
      if (flag.name != "write-json" && takes(flag.name) && is_one_of(flag.name, kFirst) == is_first) {
        made.words.append_range(flag.words);
      }
    }
  }
  override_setting(made, "write-json", "true");
  return made;
}

// So that no setting of the user's can hide or disguise what the gate must read.
DbtCall CommandLines::with_plain_output(DbtCall call) const {
  for (const std::string_view name : {"quiet", "debug", "print", "no-print"}) {
    override_setting(call, name, std::nullopt);
  }
  override_setting(call, "log-level", "info");
  override_setting(call, "log-format", "text");
  append(call, {"--log-path", log_folder_});
  return call;
}

DbtCall CommandLines::parse() const { return with_plain_output(call("parse", is_for_parsing)); }

Hash CommandLines::hash_of_parse() const {
  Hash hash = 0;
  for (const Flag& flag : settings_.flags()) {
    if (!is_for_parsing(flag.name)) continue;
    for (const std::string& word : flag.words) hash = hash_text(word, hash);
  }
  return hash;
}

DbtCall CommandLines::list(std::span<const std::string> select, std::span<const std::string> exclude) const {
  DbtCall made = with_plain_output(call("ls", [](std::string_view flag) {
    return flag != "select" && flag != "exclude" && (is_for_parsing(flag) || is_one_of(flag, kSelecting));
  }));
  append(made, {"--quiet", "--output", "json", "--output-keys", "unique_id"});
  for (const auto& [flag, terms] : {std::pair("--select", select), std::pair("--exclude", exclude)}) {
    if (!terms.empty()) made.words.emplace_back(flag);
    made.words.append_range(terms);
  }
  return made;
}

DbtCall CommandLines::survey(const std::filesystem::path& bare_project, bool needs_manifest) const {
  DbtCall made = with_plain_output(
      call("run-operation", [](std::string_view flag) { return is_one_of(flag, kProfile); }));
  const auto command = made.words.begin() + 2;
  made.words.insert(command, std::string(BareProject::kMacro));
  append(made, {"--quiet", "--project-dir", bare_project, "--target-path", bare_project / "target",
                "--no-send-anonymous-usage-stats"});
  if (!needs_manifest) override_setting(made, "write-json", "false");
  return made;
}

DbtCall CommandLines::survey_in_project(std::string jinja) const {
  DbtCall made = with_plain_output(call("compile", is_for_parsing));
  append(made, {"--quiet", "--inline", std::move(jinja)});
  override_setting(made, "write-json", "false");
  return made;
}

// The build's own --state carries the selection, so the user's is left to say what to defer to.
void CommandLines::select_from(DbtCall& call, const std::filesystem::path& selection_folder) const {
  append(call, {"--select", "result:skipped", "--state", selection_folder, "--indirect-selection", "empty"});
  if (const auto state = settings_.value("state"); state && !settings_.value("defer-state")) {
    append(call, {"--defer-state", *state});
  }
}

DbtCall CommandLines::render(const std::filesystem::path& selection_folder) const {
  DbtCall made = with_plain_output(call(
      "compile", [](std::string_view flag) { return is_for_parsing(flag) || is_one_of(flag, kDeferring); }));
  select_from(made, selection_folder);
  return made;
}

DbtCall CommandLines::build(const BuildChanges& changes) const {
  DbtCall made = call("build", [&](std::string_view flag) {
    return !(changes.selection_folder && is_one_of(flag, kSelecting)) &&
           !(changes.log_folder && is_one_of(flag, kLogFile));
  });
  made.is_captured = false;
  if (changes.selection_folder) select_from(made, *changes.selection_folder);
  if (changes.log_folder) {
    append(made, {"--log-path", *changes.log_folder, "--log-format-file", "json", "--log-level-file", "debug",
                  "--log-file-max-bytes", "0"});
  }
  return made;
}

}  // namespace ods::dbt
