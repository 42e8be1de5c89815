#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace ods {

/// What `for_each_component` needs of a vertex, which derives from this.
template <class Vertex>
struct Searched {  // NOLINT(bugprone-crtp-constructor-accessibility): it never casts itself
  std::vector<Vertex*> next;
  std::size_t stack_size = 0;  ///< Of the search's stack once it was put there; 0 until it is entered.
  bool is_done = false;
};

/// Calls `enter` on each new vertex that `start` leads to, which must fill its `next`. Calls `finish` on each
/// group of them that all lead to one another, after every group that it leads to. This is Gabow's search.
template <class Vertex, class Enter, class Finish>
void for_each_component(Vertex& start, Enter enter, Finish finish) {
  struct Step {
    Vertex* vertex;
    std::size_t followed = 0;
  };
  std::vector<Step> path;
  std::vector<Vertex*> stack;
  std::vector<std::size_t> group_starts;
  const auto follow = [&](Vertex& vertex) {
    if (vertex.is_done) return;
    if (vertex.stack_size == 0) {
      stack.push_back(&vertex);
      group_starts.push_back(vertex.stack_size = stack.size());
      path.push_back({&vertex});
      enter(vertex);
    }
    while (group_starts.back() > vertex.stack_size) group_starts.pop_back();
  };

  for (follow(start); !path.empty();) {
    Vertex& vertex = *path.back().vertex;
    if (std::size_t& followed = path.back().followed; followed < vertex.next.size()) {
      follow(*vertex.next[followed++]);
      continue;
    }
    path.pop_back();
    if (group_starts.back() != vertex.stack_size) continue;
    group_starts.pop_back();
    const std::span<Vertex* const> group = std::span(stack).subspan(vertex.stack_size - 1);
    finish(group);
    for (Vertex* member : group) member->is_done = true;
    stack.resize(vertex.stack_size - 1);
  }
}

}  // namespace ods
