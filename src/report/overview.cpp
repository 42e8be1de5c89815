#include "report/overview.hpp"

#include <fmt/format.h>

#include "report/common.hpp"
#include "report/findings.hpp"

namespace ods::report {

Page Overview::advice() const {
  Page page;
  add_advice(page, savings, 5);
  return page;
}

Page Overview::exposures() const {
  constexpr std::size_t kMostHops = 8;
  Table table{{{"Exposure"}, {"Worst lag", true}, {"Path"}}};
  for (const NodeIndex node : lags.worst_first) {
    if (project.nodes[node].type != ResourceType::Exposure) continue;
    const Lag& lag = lags.lags[node];
    std::string path = lag.path_length > kMostHops ? "…" : "";
    for (const NodeIndex hop : lag_path(lags.lags, node, kMostHops)) {
      const std::string waits = describe_hop(project.nodes[hop]);
      if (hop != node) {
        path += fmt::format("{}{}{}", path.empty() ? "" : " → ", project.label(hop),
                            waits.empty() ? "" : " (" + waits + ")");
      }
    }
    table.rows.push_back(
        {project.label(node), {describe_lag(lag.worst), lag.worst ? Style::Plain : Style::Bad}, path});
  }
  Page page;
  if (table.rows.empty()) {
    page.line("The project declares no exposure");
    return page;
  }
  page.line({"The longest that new source data can wait, " + describe_schedule(lags.run_every), Style::Dim});
  page.table(std::move(table));
  return page;
}

Page overview_page(const Overview& overview) {
  Page page = begin_page(overview.project);
  const auto append = [&](const Page& more) { page.blocks.append_range(more.blocks); };
  page.heading("Savings");
  append(savings_page(overview.savings));
  page.heading("Lag to each exposure");
  append(overview.exposures());
  add_findings(page, overview.project, overview.findings);
  return page;
}

std::string overview_json(const Overview& overview) {
  const Project& project = overview.project;
  json::Writer out = begin_document(project);
  write_savings(out.key("savings").begin_object(), overview.savings);
  out.end_object().key("nodes").begin_array();
  for (const NodeIndex node : overview.lags.nodes) {
    if (!project.nodes[node].has_policy()) continue;
    write_policy_members(out.begin_object(), project.nodes[node]);
    out.member("worst_lag_secs", overview.lags.lags[node].worst).end_object();
  }
  out.end_array().key("exposures").begin_array();
  for (const NodeIndex node : overview.lags.nodes) {
    if (project.nodes[node].has_policy()) continue;
    out.begin_object()
        .member("unique_id", project.nodes[node].unique_id)
        .member("worst_lag_secs", overview.lags.lags[node].worst)
        .end_object();
  }
  write_findings(out.end_array(), "findings", project, overview.findings.findings);
  return end_document(std::move(out));
}

}  // namespace ods::report
