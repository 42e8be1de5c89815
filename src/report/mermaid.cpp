#include "core/graph.hpp"
#include "core/unicode.hpp"
#include "report/common.hpp"
#include "report/lag.hpp"

namespace ods::report {
namespace {

/// Mermaid reads `#35;` as a character, which leaves a label no way to end early or carry markup.
std::string as_label(std::string_view text) {
  std::string label;
  for (const char c : printable(text)) {
    const bool is_safe =
        is_word_char(c) || !is_printable_ascii(c) || c == ' ' || c == '.' || c == ',' || c == '-' || c == '/';
    label += is_safe ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
  }
  return label;
}

std::string draw_node(const LagListing& listing, NodeIndex index) {
  const Node& node = listing.project.nodes[index];
  const std::string hop = describe_hop(node);
  std::string label = fmt::format("{}<br/>{}{}{}", as_label(listing.project.label(index)),
                                  as_label(kind_of(node)), hop.empty() ? "" : ", ", hop);
  if (node.is_table() || node.type == ResourceType::Exposure) {
    label += "<br/>lag " + describe_lag(listing.lags[index].worst);
  }
  if (node.type == ResourceType::Source) return fmt::format("  n{}[(\"{}\")]\n", index, label);
  return node.holds_data() ? fmt::format("  n{}[\"{}\"]\n", index, label)
                           : fmt::format("  n{}(\"{}\")\n", index, label);
}

}  // namespace

std::string lag_mermaid(const LagListing& listing) {
  const Project& project = listing.project;
  NodeSet listed(project.nodes.size());
  for (const NodeIndex node : listing.nodes) listed[node] = true;
  const NodeSet drawn = with_ancestors(project, std::move(listed));
  NodeSet is_worst(project.nodes.size());
  if (!listing.worst_first.empty()) {
    for (const NodeIndex node : lag_path(listing.lags, listing.worst_first.front())) is_worst[node] = true;
  }

  std::string nodes = fmt::format("flowchart LR\n  %% Read {}\n", as_label(project.artifact.path.string()));
  std::string edges;
  std::string marks = "  classDef worst stroke:#d1242f,stroke-width:3px\n";
  for (NodeIndex index = 0; index < drawn.size(); ++index) {
    if (!drawn[index]) continue;
    nodes += draw_node(listing, index);
    if (is_worst[index]) marks += fmt::format("  class n{} worst\n", index);
    for (const NodeIndex parent : project.nodes[index].parents) {
      edges += fmt::format("  n{} {} n{}\n", parent,
                           is_worst[index] && listing.lags[index].via == parent ? "==>" : "-->", index);
    }
  }
  return nodes + edges + marks;
}

}  // namespace ods::report
