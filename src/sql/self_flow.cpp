#include "sql/self_flow.hpp"

#include <unordered_map>

#include "sql/spread.hpp"

namespace ods::sql {
namespace {

bool ends_with_parts(std::string_view name, std::string_view end) {
  return name.ends_with(end) && (name.size() == end.size() || name[name.size() - end.size() - 1] == '.');
}

}  // namespace

/// The nodes are the tokens, and then the names of columns.
struct SelfFlow::ValueGraph {
  Edges edges;
  std::unordered_map<std::string_view, std::size_t> names{};

  std::size_t node_named(std::string_view name) {
    const auto [found, is_new] = names.emplace(name, edges.size());
    if (is_new) edges.emplace_back();
    return found->second;
  }

  void link(std::size_t from, std::size_t to) { edges[from].push_back(to); }
};

SelfFlow::SelfFlow(const Text& text)
    : text_(text),
      self_(node_of(text.outline.bodies.size())),
      other_(self_.size()),
      derived_(text.tokens.size()) {
  if (std::ranges::none_of(text.sources, [&](const Source& source) { return is_self(source); })) return;
  for (const Source& source : text.sources) aliases_[{source.query, source.alias}] = &source;
  trace_queries();
  trace_values();
}

bool SelfFlow::is_self(const Source& source) const {
  const std::string_view self = text_.setting.self;
  if (self.empty() || source.name.empty()) return false;
  return ends_with_parts(self, source.name) || (self.contains('.') && ends_with_parts(source.name, self));
}

bool SelfFlow::is_only_self(const Source& source) const {
  return source.body == kNone ? is_self(source) : body_reads_only_self(source.body);
}

void SelfFlow::trace_queries() {
  for (const Source& source : text_.sources) {
    if (source.body == kNone) (is_self(source) ? self_ : other_)[source.query] = true;
  }
  const Edges readers = readers_in(text_);
  spread(self_, readers);
  spread(other_, readers);
}

const Source* SelfFlow::qualifier_of(std::size_t token) const {
  const auto found = aliases_.find({text_.tokens[token].query, text_.tokens[token - 2].lower});
  return found == aliases_.end() ? nullptr : found->second;
}

bool SelfFlow::holds_self(const Source& source) const {
  return source.body == kNone ? is_self(source) : self_[node_of(source.body)];
}

/// A value flows to the bracket or select item around it, from an item to its name, and from a name to the
/// places that can see it.
void SelfFlow::trace_values() {
  const Tokens& tokens = text_.tokens;
  ValueGraph graph{.edges = Edges(tokens.size())};
  std::vector<bool> sees_self(text_.outline.queries.size());
  for (const Source& source : text_.sources) {
    if (holds_self(source)) sees_self[source.query] = true;
    if (is_only_self(source)) derived_[source.token] = true;
  }
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    link_outward(index, graph);
    if (!token.is_free_name() || token.role != Role::None || tokens[index + 1].is_any({".", "("})) continue;
    const Source* qualifier = tokens[index - 1].is(".") ? qualifier_of(index) : nullptr;
    if (qualifier != nullptr && is_only_self(*qualifier)) derived_[index] = true;
    if (qualifier != nullptr ? holds_self(*qualifier) : sees_self[token.query]) {
      graph.link(graph.node_named(token.lower), index);
    }
  }
  for (const Body& body : text_.outline.bodies) link_column_list(body, graph);
  derived_.resize(graph.edges.size());
  spread(derived_, graph.edges);
}

void SelfFlow::link_outward(std::size_t index, ValueGraph& graph) {
  const Tokens& tokens = text_.tokens;
  const Token& token = tokens[index];
  const std::vector<Span>& items = text_.outline.queries[token.query].items;
  const bool is_in_item = token.clause == Clause::Select && token.position < items.size() &&
                          items[token.position].first == token.item;
  if (is_in_item && tokens[items[token.position].last].is_name()) {
    graph.link(index, graph.node_named(tokens[items[token.position].last].lower));
    if (reads_only_self(token.query)) derived_[index] = true;
  } else if (token.bracket != kNone) {
    graph.link(index, token.bracket);
  }
}

void SelfFlow::link_column_list(const Body& body, ValueGraph& graph) {
  if (body.columns == kNone || body.first_query == kNone || !reads_only_self(body.first_query)) return;
  for (std::size_t index = body.columns + 1; text_.tokens[index].is_name() && !derived_[index]; index += 2) {
    graph.link(index, graph.node_named(text_.tokens[index].lower));
    derived_[index] = true;
  }
}

}  // namespace ods::sql
