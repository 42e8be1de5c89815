#include "report/policies.hpp"

#include "core/unicode.hpp"
#include "report/common.hpp"
#include "report/policy_summary.hpp"

namespace ods::report {
namespace {

Text short_origin(PolicyOrigin origin, const Project& project) {
  switch (origin) {
    case PolicyOrigin::StateLagTolerance:
    case PolicyOrigin::StateRequireFreshDataFrom: return "state";
    case PolicyOrigin::BuildAfter:
    case PolicyOrigin::BuildAfterUpdatesOn: return "build_after";
    case PolicyOrigin::RunCacheFreshnessTolerance: return "run_cache";
    case PolicyOrigin::ConservativeDefault:
      if (project.uses_dbt_state()) return {"unreadable", Style::Bad};
      break;
    case PolicyOrigin::DbtStateDefault: break;
  }
  return {"default", Style::Dim};
}

void add_nodes(Page& page, const PolicyListing& listing) {
  Table table{{{"Node"}, {"Kind"}, {"Tolerance", true}, {"From"}, {"Quorum"}, {"From"}}};
  if (!listing.never_reused.empty()) table.columns.push_back({"Reuse"});
  table.rows.reserve(listing.nodes.size());
  for (const NodeIndex index : listing.nodes) {
    const Node& node = listing.project.nodes[index];
    auto& row = table.rows.emplace_back();
    row.reserve(table.columns.size());
    row.emplace_back(listing.project.label(index));
    row.emplace_back(kind_of(node));
    row.emplace_back(format_duration(node.policy.lag_tolerance));
    row.push_back(short_origin(node.policy.tolerance_origin, listing.project));
    row.emplace_back(to_string(node.policy.quorum));
    row.push_back(short_origin(node.policy.quorum_origin, listing.project));
    if (!listing.never_reused.empty()) {
      row.push_back(node.policy.allows_reuse() ? Text("yes") : Text("never", Style::Bad));
    }
  }
  page.gap();
  page.table(std::move(table));

  page.gap();
  for (const NodeIndex index : listing.nodes) {
    for (const Text& line : describe_settings(listing.project.nodes[index].policy)) {
      page.line({fmt::format("{}: {}", listing.project.label(index), line.text), line.style}, 1);
    }
  }
}

void add_csv_row(std::string& out, std::initializer_list<std::string_view> cells) {
  for (const std::string_view cell : cells) {
    std::string text = printable(cell);
    // A spreadsheet would run this as a formula.
    if (trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
    if (text.find_first_of(",;\"") == std::string::npos) {
      out += text;
    } else {
      out += '"';
      for (const char c : text) out.append(c == '"' ? 2 : 1, c);
      out += '"';
    }
    out += ',';
  }
  out.back() = '\n';
}

template <class Settings>
std::string setting_names(const Settings& settings) {
  std::string names;
  for (const auto& setting : settings) names.append(names.empty() ? "" : " ").append(setting.setting);
  return names;
}

}  // namespace

PolicyListing::PolicyListing(const Project& listed_project, const NodeSet& selected)
    : project(listed_project) {
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    const Node& node = project.nodes[index];
    if (!selected[index]) continue;
    if (node.type == ResourceType::Source) sources.push_back(index);
    if (node.has_policy()) nodes.push_back(index);
    if (node.has_policy() && !node.policy.allows_reuse()) never_reused.push_back(index);
  }
}

Page policies_page(const PolicyListing& listing) {
  Page page = begin_page(listing.project);
  page.line(describe_defaults(listing.project));
  if (!listing.nodes.empty()) add_nodes(page, listing);
  if (!listing.sources.empty()) {
    Table table{{{"Source"}, {"Reports new data by"}}};
    for (const NodeIndex index : listing.sources) {
      table.rows.push_back({listing.project.label(index), describe(listing.project.nodes[index].loaded_at)});
    }
    page.gap();
    page.table(std::move(table));
  }
  page.gap();
  add_totals(page, listing);
  return page;
}

std::string policies_json(const PolicyListing& listing, bool with_summary, json::Sink sink) {
  json::Writer out = begin_document(listing.project);
  out.drain_to(std::move(sink));
  write_defaults(out, listing.project);
  if (with_summary) write_summary(out.key("summary"), listing);

  out.key("nodes").begin_array().items(
      kThreads, listing.nodes.size(), [&](json::Writer& item, std::size_t at) {
        write_policy_members(item.begin_object(), listing.project.nodes[listing.nodes[at]]);
        item.end_object();
      });
  out.end_array().key("sources").begin_array();
  for (const NodeIndex index : listing.sources) {
    const Node& source = listing.project.nodes[index];
    write_loaded_at(out.begin_object().member("unique_id", source.unique_id).key("loaded_at"),
                    source.loaded_at);
    out.end_object();
  }
  return end_document(std::move(out.end_array()));
}

std::string policies_csv(const PolicyListing& listing) {
  std::string out;
  add_csv_row(out, {"unique_id", "resource_type", "materialized", "lag_tolerance_secs",
                    "lag_tolerance_origin", "require_fresh_data_from", "require_fresh_data_from_origin",
                    "reuse_allowed", "unapplied", "unknown", "loaded_at_kind", "loaded_at_value"});
  for (const NodeIndex index : listing.nodes) {
    const Node& node = listing.project.nodes[index];
    const FreshnessPolicy& policy = node.policy;
    add_csv_row(out, {node.unique_id, to_string(node.type), node.materialized,
                      std::to_string(policy.lag_tolerance.count()), to_string(policy.tolerance_origin),
                      to_string(policy.quorum), to_string(policy.quorum_origin),
                      policy.allows_reuse() ? "true" : "false", setting_names(policy.unapplied),
                      setting_names(policy.unknown), "", ""});
  }
  for (const NodeIndex index : listing.sources) {
    const Node& node = listing.project.nodes[index];
    add_csv_row(out, {node.unique_id, "source", "", "", "", "", "", "", "", "",
                      to_string(node.loaded_at.kind), node.loaded_at.value});
  }
  return out;
}

}  // namespace ods::report
