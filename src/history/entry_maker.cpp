#include "history/entry_maker.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "core/graph.hpp"

namespace ods::history {
namespace {

constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

std::uint32_t to_count(std::int64_t number) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(number, 0, kNowhere));
}

/// To two digits, which is all that an estimate deserves, and which keeps an entry small.
std::uint32_t rounded(std::uint32_t number) {
  std::uint64_t unit = 1;
  while (number / unit >= 100) unit *= 10;
  return to_count(static_cast<std::int64_t>((number + unit / 2) / unit * unit));
}

bool is_listed(const Node& node) {
  return node.type == ResourceType::Source || (gate::is_gated(node) && !node.is_test());
}

/// For each node its position in `ids`; for a test, that of the last listed node above it.
std::vector<std::uint32_t> find_positions(const Project& project, const std::vector<std::string>& ids) {
  std::vector<std::uint32_t> positions(project.nodes.size(), kNowhere);
  std::vector<std::size_t> ranks(project.nodes.size());
  std::size_t rank = 0;
  for (const NodeIndex index : parents_first(project)) {
    const Node& node = project.nodes[index];
    ranks[index] = ++rank;
    if (is_listed(node)) {
      const auto found = std::ranges::lower_bound(ids, node.unique_id);
      if (found != ids.end() && *found == node.unique_id) positions[index] = to_count(found - ids.begin());
    } else if (!node.parents.empty()) {
      positions[index] =
          positions[std::ranges::max(node.parents, {}, [&](NodeIndex parent) { return ranks[parent]; })];
    }
  }
  return positions;
}

Trigger trigger_of(const Decision& decision, bool is_about_node) {
  switch (decision.reason) {
    case Reason::Unchanged:
    case Reason::WaitingForQuorum: return Trigger::Parents;
    case Reason::NewData:
    case Reason::WithinTolerance: return is_about_node ? Trigger::Parents : Trigger::Own;
    case Reason::CatchingUp:
    case Reason::InputsUnrecorded:
    case Reason::SourceUnmeasured:
    case Reason::EvidenceTooOld:
    case Reason::EvidenceOutOfOrder:
    case Reason::EvidenceInFuture:
    case Reason::ExternalParent:
    case Reason::UndeclaredTable:
    case Reason::ReadsClock: return Trigger::Own;
    case Reason::ParentRebuilt: return Trigger::WithParent;
    default: return Trigger::Forced;
  }
}

std::uint32_t last_took(const gate::Environment& recorded, const Node& node) {
  const gate::NodeState* state = gate::find_in(recorded.nodes, node.unique_id);
  return state != nullptr && state->build ? to_count(state->build->took.count()) : 0;
}

class Whys {
 public:
  explicit Whys(Entry& entry) : entry_(entry) { add({}); }

  std::uint32_t add(Why why) {
    const auto [known, is_new] = positions_.try_emplace({why.reason, why.message}, entry_.whys.size());
    if (is_new) entry_.whys.push_back(std::move(why));
    return known->second;
  }

 private:
  Entry& entry_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> positions_;
};

void add_decision(NodeEntry& entry, Whys& whys, const Project& project, NodeIndex node,
                  const Decision& decision, std::span<const std::uint32_t> positions) {
  const auto cause = project.find(decision.subject);
  entry.fate = decision.builds() ? Fate::NotRun : Fate::Reused;
  entry.trigger = trigger_of(decision, cause.has_value());
  std::string message = decision.builds() ? describe(project, node, decision) : "";
  if (cause && is_listed(project.nodes[*cause])) {
    const std::string_view name = project.label(*cause);
    if (const auto at = message.find(name); at != std::string::npos) {
      message.replace(at, name.size(), 1, kCause);
      entry.cause = positions[*cause] + 1;
    }
  }
  entry.why = whys.add({std::string(to_string(decision.reason)), std::move(message)});
}

/// What a replay needs, to work out when the node is due under another tolerance.
void add_timing_rules(NodeEntry& entry, const gate::Plan& plan, const Node& node, NodeIndex index) {
  entry.is_never_held = plan.never_held[index];
  entry.is_on_weak_evidence = node.is_table() && plan.on_weak_evidence[index];
  if (entry.is_on_weak_evidence && plan.decisions[index]->reason == Reason::WeakEvidence) {
    entry.trigger = Trigger::Parents;
  }
}

}  // namespace

Entry planned_entry(const Project& project, const gate::Plan& plan, const NodeSet& selected,
                    const gate::Environment& recorded, RunSummary summary) {
  std::vector<std::string> ids;
  for (const Node& node : project.nodes) {
    if (is_listed(node)) ids.push_back(node.unique_id);
  }
  const std::vector<std::uint32_t> positions = find_positions(project, ids);
  Entry entry{.summary = std::move(summary),
              .project = project.artifact.project,
              .nodes = std::vector<NodeEntry>(ids.size())};
  entry.ids = std::make_shared<const std::vector<std::string>>(std::move(ids));
  Whys whys(entry);
  NodeSet decided(selected.size());
  for (NodeIndex index = 0; index < selected.size(); ++index) {
    const auto& decision = plan.decisions[index];
    if (!selected[index] || !decision) continue;
    decided[index] = true;
    if (!decision->builds() && !entry.summary.is_shadow) ++entry.summary.reused;
    if (positions[index] == kNowhere) continue;
    const Node& node = project.nodes[index];
    NodeEntry& listed = entry.nodes[positions[index]];
    const std::uint32_t avoided = decision->builds() ? 0 : last_took(recorded, node);
    if (node.is_test()) {
      listed.reused_tests_ms += avoided;
    } else {
      add_decision(listed, whys, project, index, *decision, positions);
      listed.took_ms = rounded(avoided);
      add_timing_rules(listed, plan, node, index);
    }
  }
  const NodeSet read = with_ancestors(project, std::move(decided));
  for (const auto& [source, version] : plan.sources) {
    const auto short_version =
        static_cast<std::uint32_t>(static_cast<Hash>(version.value_or(DataHash{})) % 0xFFFFFFF);
    if (read[source]) {
      entry.nodes[positions[source]].version = version ? short_version + kUnmeasured + 1 : kUnmeasured;
    }
  }
  for (NodeEntry& node : entry.nodes) node.reused_tests_ms = rounded(node.reused_tests_ms);
  return entry;
}

void add_outcome(Entry& entry, const Project& project, const Recorded& outcome, const gate::Run& run) {
  const std::vector<std::uint32_t> positions = find_positions(project, *entry.ids);
  const auto add = [&](NodeIndex index, Fate fate) {
    if (positions[index] == kNowhere) return;
    const Node& node = project.nodes[index];
    NodeEntry& listed = entry.nodes[positions[index]];
    const gate::NodeResult& result = run.results.at(node.unique_id);
    const std::uint32_t took = to_count(result.took.count());
    if (node.is_test()) {
      listed.tests_ms += took;
    } else if (!entry.summary.is_shadow || listed.fate != Fate::Reused || fate == Fate::Failed) {
      listed.fate = fate;
      listed.took_ms = took;
      const auto ended_after = result.finished_at.value_or(run.finished_at) - run.started_at;
      listed.ended_after = rounded(to_count(std::chrono::ceil<Duration>(ended_after).count()));
    }
  };
  for (const NodeIndex node : outcome.built) add(node, Fate::Built);
  for (const NodeIndex node : outcome.to_build_again) add(node, Fate::Built);
  for (const NodeIndex node : outcome.failed) add(node, Fate::Failed);
  for (NodeEntry& node : entry.nodes) node.tests_ms = rounded(node.tests_ms);
  entry.summary.built = outcome.built.size() + outcome.to_build_again.size();
  entry.summary.failed = outcome.failed.size();
  entry.summary.blocked = outcome.blocked.size();
}

}  // namespace ods::history
