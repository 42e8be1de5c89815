#include "gate/own_changes.hpp"

namespace ods::gate {
namespace {

Decision due(Reason reason, std::string detail = {}) {
  return {Action::Build, reason, {}, std::move(detail)};
}

bool is_template_trusted(const Node& node, const Code& code, const Key& built, bool is_sql_decisive) {
  if (node.policy.compare_unrendered_code && code.key.text == built.text) return true;
  return is_same(code.key.rendering, built.rendering) && code.traits->in_template.unknown.empty() &&
         !is_sql_decisive;
}

std::optional<Decision> from_template(const Facts& facts, const ChangedIngredients& changed, NodeIndex index,
                                      std::optional<CodeHash> sql, const Build& last) {
  const Node& node = facts.project.nodes[index];
  const Code& code = facts.code.nodes[index];
  const bool is_sql_decisive = facts.code.is_sql_decisive && code.sql;
  if (is_template_trusted(node, code, *last.key, is_sql_decisive) || is_same(sql, last.sql)) {
    return std::nullopt;
  }
  // With an unknown in it, its SQL may differ on any run. That is new data, unless a rendering shows it.
  if (is_same(code.key.rendering, last.key->rendering) &&
      !(sql && (code.traits->can_render || is_sql_decisive))) {
    return std::nullopt;
  }

  const bool is_seed = node.type == ResourceType::Seed;
  if (!sql && !code.key.rendering) return due(is_seed ? Reason::SeedUnreadable : Reason::NotCompiled);
  if (!(sql && last.sql) && !(code.key.rendering && last.key->rendering)) {
    return due(Reason::CodeUnrecorded);
  }
  const bool is_rows = is_seed || node.type == ResourceType::UnitTest;
  const Reason reason = is_rows ? Reason::ContentChanged : Reason::SqlChanged;
  if (code.key.text != last.key->text) return due(reason, is_rows ? "its content" : "its SQL");
  return due(reason, changed.name(code.traits->in_template.ingredients, last,
                                  is_rows ? "its model" : "its compiled SQL"));
}

std::optional<Decision> from_seal(const Node& node, const Code& code, const Seal& now, const Build& last,
                                  bool refreshes_itself) {
  // A custom materialization may leave no relation at all.
  if (!now.exists && (!last.traces->seal || last.traces->seal->exists)) {
    return due(Reason::RelationMissing, code.traits->relation);
  }
  if (node.policy.ignore_external_modifications) return std::nullopt;
  if (!last.traces->seal || (now.rows && !last.traces->seal->rows)) return due(Reason::Unsealed);
  const bool rows_differ = now.rows && now.rows != last.traces->seal->rows && !refreshes_itself;
  if (now.exists != last.traces->seal->exists || now.columns != last.traces->seal->columns ||
      now.shape != last.traces->seal->shape || rows_differ) {
    return due(Reason::ModifiedOutside, code.traits->relation);
  }
  return std::nullopt;
}

Instant start_of_batch(Instant instant, BatchSize size) {
  using namespace std::chrono;
  const year_month_day date{floor<days>(instant)};
  switch (size) {
    case BatchSize::Hour: return floor<hours>(instant);
    case BatchSize::Day: return floor<days>(instant);
    case BatchSize::Month: return sys_days{date.year() / date.month() / 1};
    case BatchSize::Year: break;
  }
  return sys_days{date.year() / January / 1};
}

}  // namespace

std::optional<Decision> from_attempt(Attempt attempt) {
  switch (attempt) {
    case Attempt::Pending: return due(Reason::LastAttemptUnrecorded);
    case Attempt::Failed: return due(Reason::LastAttemptFailed);
    case Attempt::Skipped: return due(Reason::LastAttemptSkipped);
    case Attempt::Partial: return due(Reason::LastBuildPartial);
    case Attempt::Built: break;
  }
  return std::nullopt;
}

std::optional<Decision> from_code(const Facts& facts, const ChangedIngredients& changed, NodeIndex node,
                                  std::optional<CodeHash> sql, const Build& last) {
  const Code& code = facts.code.nodes[node];
  const Key& built = *last.key;
  if (code.key.relation != built.relation) return due(Reason::RelationChanged);
  if (auto change = from_template(facts, changed, node, sql, last)) return change;
  if (code.key.setup->config != built.setup->config) return due(Reason::ConfigChanged, "its config");
  if (code.key.setup->macros != built.setup->macros ||
      (code.key.setup->values && built.setup->values && code.key.setup->values != built.setup->values)) {
    return due(Reason::MacrosChanged,
               changed.name(code.traits->in_hooks.ingredients, last, "something that its hooks read"));
  }
  return std::nullopt;
}

std::optional<Decision> from_unknowns(const Code& code) {
  if (!code.traits->in_hooks.unknown.empty()) return due(Reason::DynamicHook, code.traits->in_hooks.unknown);
  if (!code.traits->in_template.unknown.empty() && !code.sql) {
    return due(Reason::DynamicTemplate, code.traits->in_template.unknown);
  }
  return std::nullopt;
}

std::optional<Decision> from_warehouse(Inputs& inputs, const Node& node, const Code& code,
                                       const Build& last) {
  Catalog* catalog = inputs.catalog();
  if (catalog == nullptr) return std::nullopt;
  if (const auto doubt = inputs.outside().doubt_about_survey()) return due(*doubt);
  const auto unseen = [&](const std::string& name) {
    const std::string* error = catalog->failure(name);
    return Decision(Action::Build, Reason::WarehouseUnseen, name,
                    error != nullptr ? *error : "the survey did not cover it");
  };

  if (!code.traits->relation.empty()) {
    const auto now = catalog->seal(node, code);
    if (!now) return unseen(code.traits->relation);
    if (auto change = from_seal(node, code, *now, last, inputs.refreshes_itself(node))) return change;
  }
  if (!last.key->setup->values) return due(Reason::Unsealed);
  if (node.policy.ignore_external_modifications) return std::nullopt;
  for (const auto& [name, left] : last.traces->outputs) {
    const auto now = catalog->seal(name);
    if (!now) return unseen(name);
    if (now != left) return due(Reason::ModifiedOutside, name);
  }
  return std::nullopt;
}

std::optional<Decision> from_age(const Code& code, const Build& last, Instant now) {
  // Rows that were dated ahead belong in the new batch, which leaves the lookback unless it is built in time.
  if (code.traits->batch &&
      start_of_batch(now, *code.traits->batch) != start_of_batch(last.started_at, *code.traits->batch)) {
    return due(Reason::NewBatch);
  }
  // If runs are further apart than the other half, each of them builds it.
  if (code.traits->lifetime &&
      (now - last.started_at >= *code.traits->lifetime / 2 || last.started_at > now + kClockSkew)) {
    return due(Reason::Expiring);
  }
  return std::nullopt;
}

bool needs_rendering(const Node& node, const Code& code, const Build& last) {
  const Key& built = *last.key;
  return code.traits->can_render && !code.sql && last.sql && !is_template_trusted(node, code, built, false) &&
         code.key.relation == built.relation && code.key.setup->config == built.setup->config &&
         code.key.setup->macros == built.setup->macros && code.key.setup->values == built.setup->values;
}

}  // namespace ods::gate
