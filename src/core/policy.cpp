#include "ods/policy.hpp"

#include <algorithm>

namespace ods {

bool FreshnessPolicy::allows_reuse() const {
  return unknown.empty() && std::ranges::none_of(unapplied, &UnappliedSetting::blocks_reuse);
}

std::vector<std::string_view> FreshnessPolicy::reuse_blockers() const {
  std::vector<std::string_view> blockers;
  for (const UnappliedSetting& setting : unapplied) {
    if (setting.blocks_reuse) blockers.emplace_back(setting.setting);
  }
  for (const UnknownSetting& setting : unknown) blockers.emplace_back(setting.setting);
  return blockers;
}

bool is_default(PolicyOrigin origin) {
  return origin == PolicyOrigin::DbtStateDefault || origin == PolicyOrigin::ConservativeDefault;
}

std::string_view to_string(Quorum quorum) { return quorum == Quorum::Any ? "any" : "all"; }

std::string_view to_string(PolicyOrigin origin) {
  switch (origin) {
    case PolicyOrigin::StateLagTolerance: return "state.lag_tolerance";
    case PolicyOrigin::StateRequireFreshDataFrom: return "state.require_fresh_data_from";
    case PolicyOrigin::BuildAfter: return "freshness.build_after";
    case PolicyOrigin::BuildAfterUpdatesOn: return "freshness.build_after.updates_on";
    case PolicyOrigin::RunCacheFreshnessTolerance: return "run_cache_freshness_tolerance";
    case PolicyOrigin::DbtStateDefault: return "dbt_state_default";
    case PolicyOrigin::ConservativeDefault: break;
  }
  return "conservative_default";
}

std::string_view to_string(LoadedAt::Kind kind) {
  switch (kind) {
    case LoadedAt::Kind::Query: return "query";
    case LoadedAt::Kind::Field: return "field";
    case LoadedAt::Kind::WarehouseMetadata: break;
  }
  return "warehouse_metadata";
}

std::string to_string(const StatedValue& stated) {
  if (stated.is_tolerance()) {
    if (const auto tolerance = std::get<0>(stated.value)) return format_duration(*tolerance);
  } else if (const auto quorum = std::get<1>(stated.value)) {
    return std::string(to_string(*quorum));
  }
  return "unreadable";
}

}  // namespace ods
