#include "gate/lineage.hpp"

#include <algorithm>
#include <deque>

#include "gate/names.hpp"

namespace ods::gate {
namespace {

/// Climbs from each of `starts`, through the nodes that `carries` says may pass such values down.
NodesBelow climb_from(std::span<const NodeIndex> starts, const Facts& facts, const Environment& recorded,
                      const auto& carries) {
  if (starts.empty()) return {};
  const Catalog catalog(facts, recorded);
  Suppliers suppliers(facts, catalog);
  NodesBelow users(facts.project.nodes.size());
  for (NodeIndex node = 0; node < users.size(); ++node) {
    for (const Footprint* footprint : footprints_of(node, facts, recorded)) {
      suppliers.note_writes(node, *footprint);
    }
  }
  std::deque<std::pair<NodeIndex, NodeIndex>> pending;
  for (const NodeIndex node : starts) pending.emplace_back(node, node);
  for (; !pending.empty(); pending.pop_front()) {
    const auto [node, user] = pending.front();
    const auto climb = [&](NodeIndex above) {
      if (users[above] || !carries(above)) return;
      users[above] = user;
      pending.emplace_back(above, user);
    };
    std::ranges::for_each(facts.project.nodes[node].parents, climb);
    std::ranges::for_each(suppliers.of(node, nullptr), climb, &Supplier::node);
    for (const Footprint* footprint : footprints_of(node, facts, recorded)) {
      std::ranges::for_each(suppliers.of(node, footprint), climb, &Supplier::node);
    }
  }
  return users;
}

}  // namespace

std::vector<const Footprint*> footprints_of(NodeIndex node, const Facts& facts, const Environment& recorded) {
  std::vector<const Footprint*> footprints;
  if (const Build* last = last_build(recorded, facts.project.nodes[node])) {
    footprints.push_back(&*last->footprint);
  }
  if (const auto* foreseen = find_in(facts.code.foreseen, node)) footprints.push_back(&**foreseen);
  return footprints;
}

void Suppliers::note_writes(NodeIndex node, const Footprint& footprint) {
  for (const std::string& name : footprint.writes) {
    for (const std::string& full : catalog_.candidates(name)) writers_[full].insert(node);
  }
}

std::vector<Supplier> Suppliers::of(NodeIndex node, const Footprint* footprint) const {
  struct Read {
    std::string name;
    bool is_direct;
  };
  std::vector<Read> pending;
  const auto add = [&](std::span<const std::string> names, std::string_view home) {
    for (const std::string& name : names) {
      for (std::string& full : catalog_.candidates(name, home)) {
        pending.push_back({std::move(full), home.empty()});
      }
    }
  };
  if (facts_.project.nodes[node].type == ResourceType::Source) {
    pending.push_back({facts_.code.nodes[node].traits->relation, true});
  }
  if (footprint != nullptr) {
    add(footprint->reads, {});
    add(footprint->functions, {});
  }

  std::vector<Supplier> suppliers;
  for (Names entered; !pending.empty();) {
    const Read read = std::move(pending.back());
    pending.pop_back();
    if (const auto builder = catalog_.builder_of(read.name)) {
      suppliers.push_back({*builder, read.is_direct});
    } else if (entered.insert(read.name).second) {
      add(catalog_.named_by(read.name), qualifier_of(read.name));
      if (const auto* writers = find_in(writers_, read.name)) {
        for (const NodeIndex writer : *writers) suppliers.push_back({writer, false});
      }
    }
  }
  return suppliers;
}

VolatileUses::VolatileUses(const Facts& facts, const Environment& recorded) {
  const auto is_volatile = [](const auto& entry) {
    const std::optional<Build>& build = entry.second.build;
    return build && (build->footprint->has_stamp || !build->footprint->draws.empty());
  };
  if (std::ranges::none_of(recorded.nodes, is_volatile)) return;

  std::vector<NodeIndex> read_stamps;
  std::vector<NodeIndex> key_on_draws;
  for (NodeIndex node = 0; node < facts.project.nodes.size(); ++node) {
    const auto footprints = footprints_of(node, facts, recorded);
    const NodeState* state = find_in(recorded.nodes, facts.project.nodes[node].unique_id);
    // A failure leaves no footprint, and an old stamp may have caused it.
    const bool has_failed =
        state != nullptr && state->attempt == Attempt::Failed && facts.code.foreseen.contains(node);
    if (has_failed || std::ranges::any_of(footprints, &Footprint::computes_with_stamp)) {
      read_stamps.push_back(node);
    }
    if (std::ranges::any_of(footprints, &Footprint::keys_on_draws)) key_on_draws.push_back(node);
  }
  stamp_readers_ = climb_from(read_stamps, facts, recorded, [](NodeIndex) { return true; });
  keyed_by_ = climb_from(key_on_draws, facts, recorded, [&](NodeIndex node) {
    const auto footprints = footprints_of(node, facts, recorded);
    return footprints.empty() || std::ranges::any_of(footprints, [](const Footprint* footprint) {
             return !footprint->draws.empty();
           });
  });
}

}  // namespace ods::gate
