#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/passes.hpp"

namespace ods::sql {

/// Which queries and values of an incremental model come from the rows that it already has.
class SelfFlow {
 public:
  explicit SelfFlow(const Text& text);

  [[nodiscard]] bool reads_only_self(std::size_t query) const { return self_[query] && !other_[query]; }
  [[nodiscard]] bool body_reads_only_self(std::size_t body) const { return reads_only_self(node_of(body)); }
  [[nodiscard]] bool is_only_self(const Source& source) const;

  /// Whether the token names self, or a column whose value comes from it.
  [[nodiscard]] bool comes_from_self(std::size_t token) const { return derived_[token]; }

 private:
  struct ValueGraph;

  [[nodiscard]] std::size_t node_of(std::size_t body) const { return text_.outline.node_of(body); }
  [[nodiscard]] bool is_self(const Source& source) const;
  [[nodiscard]] bool holds_self(const Source& source) const;
  void trace_queries();
  void trace_values();
  void link_outward(std::size_t index, ValueGraph& graph);
  void link_column_list(const Body& body, ValueGraph& graph);
  [[nodiscard]] const Source* qualifier_of(std::size_t token) const;

  const Text& text_;
  std::vector<bool> self_;  ///< For each query, then for each body.
  std::vector<bool> other_;
  std::vector<bool> derived_;
  std::map<std::pair<std::size_t, std::string_view>, const Source*> aliases_;
};

}  // namespace ods::sql
