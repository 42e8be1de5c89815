#pragma once

#include <cstddef>
#include <vector>

#include "sql/passes.hpp"

namespace ods::sql {

using Edges = std::vector<std::vector<std::size_t>>;

/// Marks every node that a marked one leads to.
inline void spread(std::vector<bool>& marked, const Edges& edges) {
  std::vector<std::size_t> pending;
  for (std::size_t node = 0; node < marked.size(); ++node) {
    if (marked[node]) pending.push_back(node);
  }
  while (!pending.empty()) {
    const std::size_t node = pending.back();
    pending.pop_back();
    for (const std::size_t next : edges[node]) {
      if (!marked[next]) pending.push_back(next);
      marked[next] = true;
    }
  }
}

/// Leads from each query and body to those that its rows go into. `Outline::node_of` numbers them.
inline Edges readers_in(const Text& text) {
  const Outline& outline = text.outline;
  Edges readers(outline.node_of(outline.bodies.size()));
  for (std::size_t query = 0; query < outline.queries.size(); ++query) {
    readers[query].push_back(outline.node_of(outline.queries[query].body));
  }
  for (std::size_t index = 0; index < outline.bodies.size(); ++index) {
    const Body& body = outline.bodies[index];
    if (body.place != Place::Cte && body.parent != kNone) {
      readers[outline.node_of(index)].push_back(body.parent);
    }
  }
  for (const Source& source : text.sources) {
    if (source.body != kNone) readers[outline.node_of(source.body)].push_back(source.query);
  }
  return readers;
}

}  // namespace ods::sql
