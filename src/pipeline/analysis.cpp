#include "pipeline/analysis.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"
#include "dbt/code/compiled_sql.hpp"
#include "dbt/code/keys.hpp"
#include "dbt/run/project_files.hpp"
#include "gate/coverage.hpp"
#include "io/file.hpp"
#include "io/platform.hpp"
#include "pipeline/deferral.hpp"

namespace ods::pipeline {
namespace {

namespace fs = std::filesystem;

/// Any other flag in the project may change what dbt builds.
bool is_only_about_output(std::string_view flag) {
  constexpr std::array kOutput{"debug",
                               "quiet",
                               "print",
                               "printer_width",
                               "use_colors",
                               "use_colors_file",
                               "write_json",
                               "send_anonymous_usage_stats",
                               "version_check",
                               "partial_parse",
                               "fail_fast",
                               "indirect_selection",
                               "warn_error",
                               "warn_error_options",
                               "show_all_deprecations"};
  return flag.starts_with("log_") || is_one_of(flag, kOutput);
}

dbt::Context context_of(const gate::Survey& survey, const dbt::Settings& settings,
                        const dbt::ProjectYaml& yaml, const dbt::Deferral& deferral) {
  Hash project_settings = yaml.dispatch;
  for (const auto& [flag, value] : yaml.flags) {
    project_settings += is_only_about_output(flag) ? 0 : hash_of(flag, value);
  }
  return {.survey = survey,
          .flag =
              [&settings](std::string_view name) {
                std::string flag(name);
                std::ranges::replace(flag, '_', '-');
                return settings.value(flag).value_or("");
              },
          .project_settings = project_settings,
          .deferral = deferral,
          .warning_rules =
              hash_of(settings.is_on("warn-error"), settings.value("warn-error-options").value_or("")),
          .stores_failures = settings.is_on("store-failures")};
}

bool has_read_all_packages(const dbt::Manifest& manifest, const dbt::ProjectYaml& yaml) {
  return std::ranges::all_of(manifest.project.nodes, [&](const Node& node) {
    return node.is_external || yaml.packages.contains(node.package());
  });
}

}  // namespace

Analysis::Analysis(dbt::Manifest manifest, fs::path project_dir)
    : manifest_(std::move(manifest)), project_dir_(std::move(project_dir)) {}

void Analysis::make_keys() {
  templates_ = std::make_unique<dbt::Templates>(manifest_, dbt::NameSettings{&vars_});
  code_ = dbt::make_codebase(*templates_, nullptr, [this](NodeIndex seed) { return hash_seed(seed); });
}

void Analysis::make_keys(const gate::Survey& survey, const dbt::Settings& settings,
                         const dbt::ProjectYaml& yaml) {
  knows_target_ = survey.target.has_value();
  gate::Survey unasked;
  unasked.target.emplace().cli_vars = settings.value("vars").value_or("{}");
  const gate::Survey& known = knows_target_ ? survey : unasked;
  if (cli_vars_ != known.target->cli_vars) {
    cli_vars_ = known.target->cli_vars;
    vars_ = yaml.vars;
    const bool knows_vars = dbt::add_cli_vars(vars_, *cli_vars_) && has_read_all_packages(manifest_, yaml);
    templates_ = std::make_unique<dbt::Templates>(
        manifest_, dbt::NameSettings{knows_vars ? &vars_ : nullptr, yaml.dispatch != 0 || !knows_vars});
  }
  const std::string defers_to =
      settings.value("defer").value_or("") + ' ' + settings.defer_state().value_or("");
  if (std::exchange(defers_to_, defers_to) != defers_to) {
    deferral_ = read_deferral(settings, project_dir_, project().artifact);
  }
  const dbt::Context context = context_of(known, settings, yaml, deferral_);
  code_ = dbt::make_codebase(*templates_, &context, [this](NodeIndex seed) { return hash_seed(seed); });
}

std::optional<CodeHash> Analysis::hash_seed(NodeIndex seed) {
  const std::optional<CodeHash> checksum = manifest_.texts[seed].content;
  const auto [known, is_new] = seeds_.try_emplace(seed, checksum);
  const auto& where = *manifest_.texts[seed].particulars;
  const bool is_own = project().nodes[seed].package() == project().artifact.project;
  // The recorded root goes stale when a project is copied, so the project's own folder comes first.
  for (const fs::path& root :
       {is_own ? project_dir_ : project_dir_ / where.seed_root, project_dir_ / where.seed_root}) {
    const fs::path file = root / where.seed_file;
    if (std::error_code unreadable; !is_new || !fs::is_regular_file(file, unreadable)) continue;
    if (trusts_seed_ && !trusts_seed_(file)) break;
    known->second = CodeHash{checksum ? static_cast<Hash>(*checksum) + dbt::hash_outer_spaces(file)
                                      : dbt::hash_file(file)};
    break;
  }
  return known->second;
}

void Analysis::foresee(const gate::Environment& recorded, const NodeSet& selected) {
  NodeSet may_differ(selected.size());
  for (NodeIndex node = 0; node < selected.size(); ++node) {
    const gate::Code& code = code_.nodes[node];
    if (code_.foreseen.contains(node) ||
        !(code.traits->hook || (selected[node] && gate::is_gated(project().nodes[node])))) {
      continue;
    }
    const gate::Build* last = gate::last_build(recorded, project().nodes[node]);
    const bool has_same_text = last != nullptr && last->key->text == code.key.text &&
                               last->key->setup->config == code.key.setup->config &&
                               last->key->setup->macros == code.key.setup->macros;
    may_differ[node] = !has_same_text || (knows_target_ && last->key != code.key);
  }
  if (!std::ranges::contains(may_differ, true)) return;

  dbt::Footprints finder = footprints();
  Sharer<gate::Footprint> sharer;
  const gate::Evidence none;
  dbt::trace_volatile_columns(
      facts(none, {}), recorded, templates_->order(),
      [&](NodeIndex node, const dbt::VolatileColumns& above, gate::Outside&) -> const gate::Footprint* {
        if (may_differ[node]) {
          gate::Footprint footprint = finder.foresee(node, above);
          const Hash likeness = footprint.reads.empty() ? 0 : hash_text(footprint.reads.front());
          code_.foreseen[node] = sharer.share(std::move(footprint), likeness);
        }
        const auto known = gate::footprints_of(node, facts(none, {}), recorded);
        if (known.empty()) return nullptr;
        // Only under such columns does a guess look for the node's own.
        return above == dbt::VolatileColumns() ? known.front() : known.back();
      });
}

gate::SurveyRequest Analysis::needed_to_plan(const gate::Evidence& evidence,
                                             const gate::Environment& recorded,
                                             const NodeSet& selected) const {
  const gate::Survey& survey = *evidence.survey;
  gate::SurveyRequest request = gate::needed_to_plan(facts(evidence, {survey.taken_at}), recorded, selected);
  for (const std::string& name : templates_->variables()) {
    const bool is_known =
        survey.target && (survey.target->variables.contains(name) || name.starts_with("DBT_ENV_SECRET"));
    if (!is_known) request.variables.insert(name);
  }
  if (survey.target) return request;

  request.settings = dbt::Settings::variable_names();
  if (templates_->reads_outside_catalog()) {
    request.own_schemas = dbt::own_schemas(manifest_);
    for (const std::string& schema : *request.own_schemas) {
      if (const gate::SchemaName* spelled = gate::find_in(code_.schemas, schema)) {
        request.schemas.emplace(schema, *spelled);
      }
    }
  }
  return request;
}

void Analysis::use_rendered(const dbt::Manifest& rendered, std::span<const NodeIndex> nodes) {
  for (const NodeIndex node : nodes) {
    gate::Code& code = code_.nodes[node];
    code.sql = dbt::hash_compiled(*templates_, node, *code.traits, rendered);
  }
}

void Analysis::forget_texts() {
  templates_.reset();
  manifest_ = {std::move(manifest_.project), {}, {}};
  io::platform::return_free_memory();
}

Project Analysis::take_project() && {
  code_ = gate::Codebase();
  forget_texts();
  return std::move(manifest_.project);
}

bool Analysis::has_project_hooks() const {
  return std::ranges::any_of(manifest_.texts,
                             [](const auto& text) { return text.recipe->hook_time.has_value(); });
}

}  // namespace ods::pipeline
