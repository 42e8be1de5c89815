#include "gate/own_changes.hpp"

namespace ods::gate {
namespace {

std::optional<Reason> from_attempt(Attempt attempt) {
  switch (attempt) {
    case Attempt::Pending: return Reason::LastAttemptUnrecorded;
    case Attempt::Failed: return Reason::LastAttemptFailed;
    case Attempt::Skipped: return Reason::LastAttemptSkipped;
    case Attempt::Partial: return Reason::LastBuildPartial;
    case Attempt::Built: break;
  }
  return std::nullopt;
}

std::optional<Reason> from_survey(const Node& node, const Survey& survey) {
  if (!survey.is_complete) return Reason::WarehouseUnseen;
  // No adapter lists functions, so one may be gone whenever a relation is.
  const bool is_missing =
      node.type == ResourceType::Function ? !survey.missing.empty() : survey.missing.contains(node.unique_id);
  return is_missing ? std::optional(Reason::RelationMissing) : std::nullopt;
}

std::optional<Reason> from_code(const Node& node, const Fingerprint& built) {
  const Fingerprint& now = node.code->fingerprint;
  const bool is_seed = node.type == ResourceType::Seed;
  if (!now.body) return is_seed ? Reason::SeedUnreadable : Reason::NotCompiled;
  if (!built.body) return Reason::CodeUnrecorded;
  if (now.relation != built.relation) return Reason::RelationChanged;
  if (now.body != built.body) {
    return is_seed || node.type == ResourceType::UnitTest ? Reason::ContentChanged : Reason::SqlChanged;
  }
  if (now.config != built.config) return Reason::ConfigChanged;
  if (now.macros != built.macros) return Reason::MacrosChanged;
  return node.code->has_dynamic_hook ? std::optional(Reason::DynamicHook) : std::nullopt;
}

}  // namespace

std::optional<Reason> own_reason_to_build(const Node& node, const NodeState& state,
                                          const std::optional<Survey>& survey) {
  if (const auto reason = from_attempt(state.attempt)) return reason;
  if (!state.build) return Reason::NeverBuilt;
  if (survey && !survey->is_outdated_by(state.build->finished_at)) {
    if (const auto reason = from_survey(node, *survey)) return reason;
  }
  return from_code(node, state.build->fingerprint);
}

}  // namespace ods::gate
