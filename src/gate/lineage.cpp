#include "gate/lineage.hpp"

#include <algorithm>
#include <deque>

#include "gate/names.hpp"

namespace ods::gate {

std::vector<Supplier> suppliers_of(const Catalog& catalog, const Facts& facts, NodeIndex node,
                                   const Footprint* footprint) {
  struct Read {
    std::string name;
    bool is_direct;
  };
  std::vector<Read> pending;
  const auto add = [&](std::span<const std::string> names, std::string_view home) {
    for (const std::string& name : names) {
      for (std::string& full : catalog.candidates(name, home))
        pending.push_back({std::move(full), home.empty()});
    }
  };
  if (facts.project.nodes[node].type == ResourceType::Source) {
    pending.push_back({facts.code.nodes[node].traits->relation, true});
  }
  if (footprint != nullptr) {
    add(footprint->reads, {});
    add(footprint->functions, {});
  }

  std::vector<Supplier> suppliers;
  for (Names entered; !pending.empty();) {
    const Read read = std::move(pending.back());
    pending.pop_back();
    if (const auto builder = catalog.builder_of(read.name)) {
      suppliers.push_back({*builder, read.is_direct});
    } else if (const auto named = catalog.named_by(read.name);
               !named.empty() && entered.insert(read.name).second) {
      add(named, qualifier_of(read.name));
    }
  }
  return suppliers;
}

VolatileUses::VolatileUses(const Facts& facts, const Environment& recorded) {
  const Project& project = facts.project;
  const auto footprint_of = [&](NodeIndex node) {
    const Build* build = last_build(recorded, project.nodes[node]);
    return build != nullptr ? &*build->footprint : nullptr;
  };
  // Climbs from each node that `uses` such values, through those that may carry them.
  const auto find_users = [&](bool Footprint::* uses, auto carries) {
    Users users;
    if (std::ranges::none_of(recorded.nodes, [&](const auto& entry) {
          return entry.second.build && (*entry.second.build->footprint).*uses;
        })) {
      return users;
    }
    const Catalog catalog(facts, recorded);
    users.resize(project.nodes.size());
    std::deque<std::pair<NodeIndex, NodeIndex>> pending;
    for (NodeIndex node = 0; node < users.size(); ++node) {
      const Footprint* footprint = footprint_of(node);
      if (footprint != nullptr && footprint->*uses) pending.emplace_back(node, node);
    }
    for (; !pending.empty(); pending.pop_front()) {
      const auto [node, user] = pending.front();
      const auto climb = [&](NodeIndex above) {
        if (users[above] || !carries(footprint_of(above))) return;
        users[above] = user;
        pending.emplace_back(above, user);
      };
      std::ranges::for_each(project.nodes[node].parents, climb);
      std::ranges::for_each(suppliers_of(catalog, facts, node, footprint_of(node)), climb, &Supplier::node);
    }
    return users;
  };
  stamp_readers_ = find_users(&Footprint::computes_with_stamp, [](const Footprint*) { return true; });
  keyed_by_ = find_users(&Footprint::keys_on_draws,
                         [](const Footprint* above) { return above == nullptr || !above->draws.empty(); });
}

}  // namespace ods::gate
