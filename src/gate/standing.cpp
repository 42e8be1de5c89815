#include "gate/standing.hpp"

#include "core/hash.hpp"

namespace ods::gate {
namespace {

void add(std::optional<Hash>& sum, std::optional<Hash> part, Hash parent) {
  sum = sum && part ? std::optional(*sum + hash_pair(*part, parent)) : std::nullopt;
}

}  // namespace

bool is_gated(const Node& node) {
  if (node.is_ephemeral() || node.is_external) return false;
  return node.has_policy() || node.is_test() || node.type == ResourceType::Seed ||
         node.type == ResourceType::Function;
}

bool follows_builds(const Node& node) { return node.is_view() || node.type == ResourceType::Function; }

Standing of_parents(const Project& project, NodeIndex node, std::span<const Standing> standings) {
  Standing all{0, 0, 0};
  for (const NodeIndex parent : project.nodes[node].parents) {
    const Hash id = hash_text(project.nodes[parent].unique_id);
    add(all.code, standings[parent].code, id);
    add(all.build, standings[parent].build, id);
    add(all.data, standings[parent].data, id);
  }
  return all;
}

Standing of_ungated(const Node& node, const Standing& parents, std::optional<Hash> source_data) {
  if (!node.holds_data()) return parents;
  return {0, 0, node.type == ResourceType::Source ? source_data : std::nullopt};
}

Standing of_built(const Node& node, const Standing& parents, const Build& build) {
  const Hash this_build =
      hash_pair(build.run, static_cast<Hash>(build.finished_at.time_since_epoch().count()));
  // A build of unknown code is unlike any other, so whatever is built on it is built again later.
  return {hash_code(build.fingerprint, build.upstream, build.refresh).value_or(this_build), this_build,
          node.holds_data() ? this_build : parents.data};
}

Standing of_unbuilt(const Node& node, const Standing& parents, std::optional<Hash> code) {
  return {code, std::nullopt, node.holds_data() ? std::nullopt : parents.data};
}

std::optional<Hash> hash_code(const Fingerprint& fingerprint, std::optional<Hash> upstream, Hash refresh) {
  if (!fingerprint.body || !upstream) return std::nullopt;
  Hash hash = refresh;
  for (const Hash part :
       {*fingerprint.body, fingerprint.relation, fingerprint.config, fingerprint.macros, *upstream}) {
    hash = hash_pair(part, hash);
  }
  return hash;
}

}  // namespace ods::gate
