#include "dbt/code/footprints.hpp"

#include <algorithm>

#include "core/materialization.hpp"
#include "core/text.hpp"
#include "dbt/code/compiled_sql.hpp"
#include "dbt/code/skeleton.hpp"

namespace ods::dbt {
namespace {

/// Whether dbt's materialization ran it, to move the result of the node's compiled SQL into place.
bool is_of_materialization(std::string_view statement, const std::string* compiled) {
  return statement.contains("__dbt_") || statement.contains("dbt_scd_id") ||
         statement.contains("dbt_snapshot_time") ||
         (compiled != nullptr && statement.contains(trim(*compiled)));
}

/// dbt asks who holds which privileges before it applies `grants`. On Redshift that reads the list of users.
bool lists_grants(std::string_view statement, const sql::Reading& reading) {
  return reading.reads_catalog && reading.reads.empty() && reading.writes.empty() &&
         statement.contains("privilege_type");
}

/// Whether the build after a first one runs more than a filter that is known to be harmless.
bool takes_other_branch(const sql::SelfUse& use, const Skeleton& skeleton, const NodeReach& reach) {
  const auto is_macro_that_asks = [](const Closure* closure) {
    return closure->effects.has(Effect::AsksIfIncremental);
  };
  const bool has_other_filter = reach.rendering.effects.has(Effect::AsksIfIncremental) &&
                                !use.skips_loaded_rows && !use.reloads_last_rows;
  return has_other_filter || use.may_be_ambiguous || skeleton.has_incremental_logic ||
         std::ranges::any_of(reach.rendering.closures, is_macro_that_asks) ||
         reach.hooks.effects.has(Effect::AsksIfIncremental);
}

/// Without a survey, a type that ods does not know would be in doubt on every run.
void add_settings(FootprintBuilder& builder, const Recipe& recipe, const gate::Codebase& code,
                  bool has_survey) {
  for (const std::string& fragment : recipe.fragments) {
    builder.add_whole(code.read("select 1 where " + fragment));
  }
  if (!has_survey || !sql::has_user_types(*code.dialect)) return;
  for (const std::string& type : recipe.types) builder.add_names(code.read("select null::" + type));
}

bool has_table(const gate::Survey* survey, const std::string& relation) {
  const gate::Observation* seen = survey != nullptr ? gate::find_in(survey->relations, relation) : nullptr;
  return seen != nullptr && seen->kind == gate::RelationKind::Table;
}

}  // namespace

Footprints::Footprints(const Templates& templates, const gate::Codebase& code)
    : templates_(templates), project_(templates.manifest().project), code_(code), ancestors_(project_) {}

bool Footprints::needs_log(NodeIndex node) const {
  const NodeText& text = templates_.text(node);
  const NodeReach& reach = templates_.reach(node);
  const auto has_jinja = [&](const std::string& hook) {
    return !skeleton_of(hook, text.relation_name).is_exact;
  };
  if (text.recipe->hook_time) return has_jinja(text.recipe->jinja);
  const bool has_own_machinery = std::ranges::any_of(reach.machinery.closures, &Closure::has_macro);
  return reach.rendering.effects.has(Effect::RunsStatements) || has_own_machinery || text.recipe->batch ||
         std::ranges::any_of(text.recipe->hooks, has_jinja);
}

void Footprints::add_side_effects(FootprintBuilder& builder, NodeIndex node, const RunRecords& records,
                                  const std::string* compiled, const VolatileColumns& above) {
  const NodeText& text = templates_.text(node);
  const NodeReach& reach = templates_.reach(node);
  Effects effects = reach.rendering.effects;
  effects.add(reach.hooks.effects);
  const sql::Setting setting{.self = code_.nodes[node].traits->relation,
                             .input_stamps = above.stamps,
                             .input_draws = above.draws.columns,
                             .is_run_literal = run_literals(effects, records.manifest.project.artifact)};
  const auto hooks =
      text.recipe->hook_time ? std::span(&text.recipe->jinja, 1) : std::span(text.recipe->hooks);
  for (std::size_t place = 0; place < hooks.size(); ++place) {
    if (const Skeleton skeleton = skeleton_of(hooks[place], text.relation_name); skeleton.is_exact) {
      builder.add_statement(code_.read(skeleton.sql, setting), place < text.recipe->pre_hooks);
    }
  }
  if (!needs_log(node)) return;
  // Every node runs some statement, so a log that shows none is not whole. A project hook may run none.
  if (records.statements == nullptr ||
      (!text.recipe->hook_time && !records.statements->contains(project_.nodes[node].unique_id))) {
    // With a survey a node may be reused unrendered, so what its template asked must be known.
    const bool runs_queries = effects.has(Effect::RunsStatements) && records.survey != nullptr;
    if (runs_queries) builder.footprint.unseen = "whatever its queries do, as dbt's log does not show them";
    add_guesses(builder, node, text.recipe->hook_time ? reach.rendering : reach.hooks, hooks);
    builder.footprint.follows_data |= runs_queries || std::ranges::any_of(hooks, [](const std::string& hook) {
                                        return hook.contains("{");
                                      });
    return;
  }
  add_logged(builder, node, *records.statements, compiled, setting);
}

void Footprints::add_logged(FootprintBuilder& builder, NodeIndex node, const Statements& log,
                            const std::string* compiled, const sql::Setting& setting) {
  const NodeText& text = templates_.text(node);
  std::vector<NodeIndex> runners = ancestors_.inlined_parents(node);
  runners.push_back(node);
  const NodeReach& reach = templates_.reach(node);
  const bool runs_queries =
      reach.rendering.effects.has(Effect::RunsStatements) || reach.hooks.effects.has(Effect::RunsStatements);
  bool is_built = false;
  for (const NodeIndex runner : runners) {
    const auto* statements = gate::find_in(log, project_.nodes[runner].unique_id);
    for (const std::string& statement :
         statements != nullptr ? std::span(*statements) : std::span<const std::string>()) {
      const sql::Reading reading = code_.read(statement, setting);
      if (!runs_queries && lists_grants(statement, reading)) continue;
      if (text.recipe->batch) {
        builder.add_whole(reading);
      } else if (!text.recipe->hook_time && is_of_materialization(statement, compiled)) {
        builder.add_names(reading);
        is_built |= compiled != nullptr && statement.contains(trim(*compiled));
      } else {
        builder.add_statement(reading, !is_built && compiled != nullptr);
      }
    }
  }
}

bool Footprints::add_compiled(FootprintBuilder& builder, NodeIndex node, const std::string& compiled,
                              sql::Setting setting, const Artifact& run) const {
  bool saw_run_literal = false;
  const auto is_run_literal = project_.nodes[node].policy.compare_unrendered_code
                                  ? nullptr
                                  : run_literals(templates_.reach(node).rendering.effects, run);
  if (is_run_literal) {
    setting.is_run_literal = [&](std::string_view literal) {
      return is_run_literal(literal) && (saw_run_literal = true);
    };
  }
  const sql::Reading reading = code_.read(compiled, setting);
  builder.add_query(reading);
  gate::Footprint& footprint = builder.footprint;
  // A file can lose or change the columns that a view was made from.
  footprint.follows_data |= !reading.unseen.empty() && project_.nodes[node].is_view();
  if (reading.reads_catalog && footprint.unseen.empty()) footprint.unseen = "the catalog";
  footprint.has_stamp = reading.has_stamp;
  footprint.stamps = reading.stamps;
  builder.may_pass_stamps = reading.passes_input_stamps;
  builder.own_rows.use = reading.self_use;
  footprint.draws = {reading.random_columns, reading.computes_with_random};
  // It was printed, but not into a literal of the SQL, so Jinja or a name has used it.
  if (is_run_literal && !saw_run_literal && !is_run_literal(compiled)) footprint.clock = sql::Clock::Instant;
  return saw_run_literal;
}

void Footprints::add_later_branch(FootprintBuilder& builder, NodeIndex node, const VolatileColumns& above,
                                  sql::Setting setting) const {
  const NodeText& text = templates_.text(node);
  gate::Footprint& footprint = builder.footprint;
  // Its own may come from a macro or an ephemeral parent, which the skeleton lacks.
  std::vector<std::string> stamps = above.stamps;
  stamps.append_range(footprint.stamps);
  setting.input_stamps = stamps;
  const Skeleton skeleton = skeleton_of(text.recipe->jinja, text.relation_name);
  const sql::Reading branches = code_.read(skeleton.sql, setting);
  const bool may_read_stamp =
      branches.computes_with_input_stamp ||
      std::ranges::any_of(branches.self_use.bounded_columns,
                          [](const std::string& column) { return column.contains(sql::kUnrendered); });
  builder.own_rows.use.add(branches.self_use);
  builder.own_rows.runs_other_code_next =
      (may_read_stamp && footprint.has_stamp) ||
      takes_other_branch(builder.own_rows.use, skeleton, templates_.reach(node));
  footprint.computes_with_stamp |= may_read_stamp && !above.stamps.empty();
  footprint.draws.are_computed_with |= branches.computes_with_random;
}

void Footprints::add_to_result(gate::NodeResult& result, NodeIndex node, const RunRecords& records,
                               const VolatileColumns& above, gate::Outside& outside, bool is_full_refresh) {
  const Node& ran = project_.nodes[node];
  const NodeText& text = templates_.text(node);
  const gate::Code& code = code_.nodes[node];
  const Effects& effects = templates_.reach(node).rendering.effects;
  const std::string* compiled =
      text.recipe->hook_time || (text.recipe->batch && records.statements != nullptr)
          ? nullptr
          : find_compiled(templates_, node, records.manifest);
  FootprintBuilder builder(templates_, code_, ancestors_, node, records.survey);
  gate::Footprint& footprint = builder.footprint;

  const sql::Setting setting{.self = code.traits->relation,
                             .input_stamps = above.stamps,
                             .input_draws = above.draws.columns,
                             .literals_may_come_from_self = effects.has(Effect::RunsStatements)};
  footprint.draws.columns = above.draws.columns;  // Unless its SQL shows what becomes of them.
  bool saw_run_literal = false;
  if (compiled != nullptr && !ran.is_python) {
    saw_run_literal = add_compiled(builder, node, *compiled, setting, records.manifest.project.artifact);
  } else if (ran.type != ResourceType::Seed && !text.recipe->hook_time &&
             !(text.recipe->batch && records.statements != nullptr)) {
    add_guesses(builder, node, templates_.reach(node).rendering, std::span(&text.recipe->jinja, 1));
    if (records.survey != nullptr && !text.recipe->batch && !ran.is_python) {
      footprint.unseen = "SQL that dbt did not show";
    }
  }
  add_settings(builder, *text.recipe, code_, records.survey != nullptr);
  footprint.draws.are_computed_with |= builder.names_draws(outside);
  add_side_effects(builder, node, records, compiled, above);
  builder.follow_functions();
  footprint.follows_data |= code.traits->template_clock != sql::Clock::None ||
                            (saw_run_literal && footprint.clock != sql::Clock::None);

  const bool is_afresh = !has_table(records.survey, code.traits->relation);
  const bool starts_increments =
      ran.materialized == "incremental" && !text.recipe->batch && (is_full_refresh || is_afresh);
  if (starts_increments) add_later_branch(builder, node, above, setting);
  judge_draws(builder, ran, *text.recipe, above.draws);
  // Only a scan can show that such a snapshot has settled.
  builder.own_rows.may_alternate =
      text.recipe->strategy == "check" && !is_afresh && records.survey->traits.scans_are_free;
  footprint.repeats = records.survey != nullptr
                          ? may_repeat(ran, text, builder.own_rows)
                          : ran.materialized == "incremental" && builder.own_rows.use.limits_load &&
                                effects.has(Effect::AsksIfIncremental);
  judge_stamps(builder, ran, text, above);
  result.looks_itself_up =
      effects.looks_itself_up() || templates_.reach(node).hooks.effects.looks_itself_up();
  result.key_faults = faults_that_matter(ran, text, builder.own_rows.use);
  if (!builder.own_rows.use.offers_rows_again()) {
    result.bounded_columns = builder.own_rows.use.bounded_columns;
  }
  result.needed_columns =
      starts_increments ? columns_needed(ran, text, builder.own_rows.use) : std::vector<std::string>();
  result.reads_back = builder.reads_back();
  result.clears.assign_range(builder.clears);
  result.renews.assign_range(builder.renews);
  result.footprint = std::move(builder).finish();
}

void Footprints::complete(gate::Run& run, const RunRecords& records, const gate::Facts& before,
                          const gate::Environment& recorded) {
  trace_volatile_columns(
      before, recorded, templates_.order(),
      [&](NodeIndex node, const VolatileColumns& above, gate::Outside& outside) -> const gate::Footprint* {
        const Node& ran = project_.nodes[node];
        const auto found = run.results.find(ran.unique_id);
        const bool is_recorded = gate::is_gated(ran) || code_.nodes[node].traits->hook;
        if (!is_recorded || found == run.results.end() || found->second.outcome == gate::Outcome::Skipped ||
            found->second.outcome == gate::Outcome::Untouched) {
          const gate::Build* last = gate::last_build(recorded, ran);
          return last != nullptr ? &*last->footprint : nullptr;
        }
        gate::NodeResult& result = found->second;
        result.sql = hash_compiled(templates_, node, *code_.nodes[node].traits, records.manifest);
        add_to_result(result, node, records, above, outside, run.is_full_refresh);
        return &result.footprint;
      });
}

}  // namespace ods::dbt
