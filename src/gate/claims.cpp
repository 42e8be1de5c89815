#include "gate/claims.hpp"

#include <algorithm>

namespace ods::gate {

bool Claim::covers(const Environment& environment, CodeHash relation) const {
  const bool is_elsewhere = warehouse && environment.warehouse && warehouse != environment.warehouse;
  return covers_everything || (!is_elsewhere && relations.contains(relation));
}

Claim claim_of(const Facts& facts, std::span<const NodeIndex> nodes) {
  Claim claim{.warehouse = warehouse_of(facts.evidence), .relations = {}};
  for (const NodeIndex node : nodes) {
    const Code& code = facts.code.nodes[node];
    if (!code.traits->relation.empty()) claim.relations.insert(code.key.relation);
  }
  return claim;
}

void give_way(Environment& environment, const Claim& claim, Builds builds) {
  for (auto& [id, state] : environment.nodes) {
    const std::optional<Build>& build = state.build;
    if (!build || !build->key || !claim.covers(environment, build->key->relation)) continue;
    if (state.attempt == Attempt::Built &&
        (builds == Builds::All || !seal_shows_writes(environment, *build))) {
      state.attempt = Attempt::Pending;
    }
  }
}

NodeSet uncontested(NodeSet selected, const Environment& environment, const Codebase& code,
                    std::span<const Claim> claims) {
  for (NodeIndex node = 0; node < selected.size(); ++node) {
    const auto covers = [&](const Claim& claim) {
      return claim.covers(environment, code.nodes[node].key.relation);
    };
    if (!code.nodes[node].traits->relation.empty() && std::ranges::any_of(claims, covers)) {
      selected[node] = false;
    }
  }
  return selected;
}

}  // namespace ods::gate
