#include "report/plan.hpp"

#include <algorithm>
#include <map>

#include "report/common.hpp"
#include "report/decisions.hpp"

namespace ods::report {
namespace {

using gate::Reason;

constexpr std::size_t kMostNames = 12;

std::map<Reason, std::vector<NodeIndex>> reused_by_reason(const PlanListing& listing) {
  std::map<Reason, std::vector<NodeIndex>> reused;
  for (NodeIndex index = 0; index < listing.plan.size(); ++index) {
    const auto& decision = listing.plan[index];
    if (listing.selected[index] && decision && !decision->builds()) reused[decision->reason].push_back(index);
  }
  return reused;
}

std::size_t count_reused(const PlanListing& listing) {
  std::size_t count = 0;
  for (const auto& [reason, nodes] : reused_by_reason(listing)) count += nodes.size();
  return count;
}

/// Each table has a row. Tests, which are many, share one for each reason.
Table builds_table(const PlanListing& listing, std::span<const NodeIndex> due) {
  Table table{{{"Build"}, {"Kind"}, {"Why"}}};
  std::map<Reason, std::vector<NodeIndex>> tests;
  const auto add_row = [&](NodeIndex index) {
    table.rows.push_back({listing.project.label(index), kind_of(listing.project.nodes[index]),
                          describe(listing.project, index, *listing.plan[index])});
  };
  for (const NodeIndex index : due) {
    if (listing.project.nodes[index].is_test()) {
      tests[listing.plan[index]->reason].push_back(index);
    } else {
      add_row(index);
    }
  }
  for (const auto& [reason, nodes] : tests) {
    if (nodes.size() <= 2) {
      std::ranges::for_each(nodes, add_row);
    } else {
      table.rows.push_back({counted(nodes.size(), "test"), "test",
                            fmt::format("{}, as in: {}", to_string(reason),
                                        describe(listing.project, nodes[0], *listing.plan[nodes[0]]))});
    }
  }
  return table;
}

void add_reused(Page& page, const PlanListing& listing) {
  for (const auto& [reason, nodes] : reused_by_reason(listing)) {
    if (reason == Reason::Unchanged) {
      page.line(fmt::format("{} unchanged", nodes.size()), 1);
    } else if (reason == Reason::WaitingForQuorum) {
      page.line(fmt::format("{} waiting for all parents to have new data: {}", nodes.size(),
                            list_labels(listing.project, nodes, kMostNames)),
                1);
    } else {
      const NodeIndex first =
          std::ranges::min(nodes, {}, [&](NodeIndex node) { return listing.plan[node]->due_at; });
      page.line(fmt::format("{} within tolerance, the first due at {}: {}", nodes.size(),
                            format_instant(std::chrono::ceil<Duration>(*listing.plan[first]->due_at)),
                            list_labels(listing.project, nodes, kMostNames)),
                1);
    }
  }
}

void add_recorded(Page& page, const Project& project, const gate::Recorded& recorded) {
  const auto add = [&](std::string_view what, std::span<const NodeIndex> nodes, Style style) {
    if (!nodes.empty()) {
      page.line(
          {fmt::format("{} {}: {}", nodes.size(), what, list_labels(project, nodes, kMostNames)), style}, 1);
    }
  };
  add("built", recorded.built, Style::Good);
  add("failed", recorded.failed, Style::Bad);
  add("blocked by a failure", recorded.skipped, Style::Warning);
  add("left to be built again", recorded.to_build_again, Style::Warning);
}

void write_recorded(json::Writer& out, const Project& project, const gate::Recorded& recorded) {
  write_ids(out, "built", project, recorded.built);
  write_ids(out, "failed", project, recorded.failed);
  write_ids(out, "blocked", project, recorded.skipped);
  write_ids(out, "to_build_again", project, recorded.to_build_again);
}

std::string in_seconds(std::chrono::milliseconds time) {
  if (time >= std::chrono::minutes{1}) return format_duration(std::chrono::round<Duration>(time));
  return fmt::format("{:.1f}s", static_cast<double>(time.count()) / 1000);
}

}  // namespace

Page plan_page(const PlanListing& listing) {
  const std::vector<NodeIndex> due = gate::due_nodes(listing.plan, listing.selected);
  Page page = begin_page(listing.project);
  page.gap();
  if (!due.empty()) page.table(builds_table(listing, due));
  page.heading(
      fmt::format("{}: {} to build, {} to reuse", listing.environment, due.size(), count_reused(listing)));
  add_reused(page, listing);
  return page;
}

std::string plan_json(const PlanListing& listing, const std::optional<BuildEnding>& ending) {
  constexpr std::size_t kBytesPerDecision = 320;
  json::Writer out = begin_document(listing.project);
  out.reserve(listing.plan.size() * kBytesPerDecision);
  out.member_or_null("env", listing.environment).member("now", listing.now).key("decisions").begin_array();
  for (NodeIndex index = 0; index < listing.plan.size(); ++index) {
    if (listing.selected[index] && listing.plan[index]) {
      write_decision(out, listing.project, index, *listing.plan[index]);
    }
  }
  out.end_array();
  if (ending) {
    write_recorded(out.key("result").begin_object(),
                   ending->recorded_in != nullptr ? *ending->recorded_in : listing.project, ending->recorded);
    out.member("reused", count_reused(listing))
        .member("unfinished", ending->unfinished)
        .member("dbt_status", ending->dbt_status);
    out.member("avoided_secs", std::chrono::round<Duration>(ending->avoided));
    out.member("overhead_secs", std::chrono::round<Duration>(ending->overhead)).end_object();
  }
  return end_document(std::move(out));
}

Page build_page(const PlanListing& listing, const BuildEnding& ending) {
  const gate::Recorded& recorded = ending.recorded;
  Page page;
  page.heading(fmt::format("{}: {} built, {} reused, {} failed, {} blocked", listing.environment,
                           recorded.built.size(), count_reused(listing), recorded.failed.size(),
                           recorded.skipped.size()));
  if (ending.recorded_in != nullptr) add_recorded(page, *ending.recorded_in, recorded);
  if (ending.unfinished > 0) {
    page.line({fmt::format("{} not finished, and still due", ending.unfinished), Style::Warning}, 1);
  }
  const auto saved = ending.avoided - ending.overhead;
  page.line(fmt::format("Time saved: {} (reuse avoided about {}; checking took {})",
                        saved.count() > 0 ? in_seconds(saved) : "none", in_seconds(ending.avoided),
                        in_seconds(ending.overhead)));
  return page;
}

Page record_page(const Project& project, std::string_view environment, const gate::Recorded& recorded) {
  Page page = begin_page(project);
  page.line(recorded.was_known
                ? fmt::format("{}: this run is already recorded", environment)
                : fmt::format("{}: recorded {}", environment, counted(recorded.built.size(), "build")));
  add_recorded(page, project, recorded);
  return page;
}

std::string record_json(const Project& project, std::string_view environment,
                        const gate::Recorded& recorded) {
  json::Writer out = begin_document(project);
  write_recorded(out.member("env", environment).member("already_recorded", recorded.was_known), project,
                 recorded);
  return end_document(std::move(out));
}

}  // namespace ods::report
