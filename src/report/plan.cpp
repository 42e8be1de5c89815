#include "report/plan.hpp"

#include <algorithm>
#include <map>

#include "core/unicode.hpp"
#include "report/common.hpp"

namespace ods::report {
namespace {

constexpr std::size_t kMostNamesOnALine = 12;

std::map<Reason, std::vector<NodeIndex>> reused_by_reason(const Plan& plan) {
  std::map<Reason, std::vector<NodeIndex>> reused;
  for (NodeIndex index = 0; index < plan.decisions.size(); ++index) {
    const auto& decision = plan.decisions[index];
    if (plan.selected[index] && decision && !decision->builds()) reused[decision->reason].push_back(index);
  }
  return reused;
}

std::size_t count_reused(const Plan& plan) {
  std::size_t count = 0;
  for (const auto& [reason, nodes] : reused_by_reason(plan)) count += nodes.size();
  return count;
}

/// dbt ends a generic test's id with ten hex digits.
std::string_view without_hash(std::string_view label) {
  constexpr std::size_t kDotAndDigits = 11;
  const std::size_t dot = label.size() - kDotAndDigits;
  const bool has_hash = label.size() > kDotAndDigits && label[dot] == '.' &&
                        label.find_first_not_of("0123456789abcdef", dot + 1) == std::string_view::npos;
  return has_hash ? label.substr(0, dot) : label;
}

/// `start` and as many names as fit on its line. Tests are only counted, unless `names_tests`.
std::string with_names(std::string start, const Project& project, std::span<const NodeIndex> nodes,
                       bool names_tests = false) {
  std::vector<std::string_view> names;
  for (const NodeIndex node : nodes) {
    const std::string_view label = project.label(node);
    if (!project.nodes[node].is_test()) {
      names.push_back(label);
    } else if (names_tests) {
      names.push_back(without_hash(label));
    }
  }
  const std::size_t tests = nodes.size() - names.size();
  const std::string end = tests == 0 ? "" : (names.empty() ? "" : "; ") + counted(tests, "test");
  start += ": ";
  std::size_t most = std::min(names.size(), kMostNamesOnALine);
  while (most > 1 &&
         2 + start.size() + printable_width(list_some(names, most)) + end.size() > kRunPageWidth) {
    --most;
  }
  return start + (names.empty() ? "" : list_some(names, most)) + end;
}

/// Each node has a row, but tests, which are many, share one for each reason.
Table builds_table(const Plan& plan, std::span<const NodeIndex> due) {
  constexpr std::size_t kLongestNameBesideKind = 32;
  Table table{.columns = {{"Build"}, {"Kind"}, {"Why"}}, .has_one_line_rows = true};
  std::map<Reason, std::vector<NodeIndex>> tests;
  std::size_t longest = 0;
  for (const NodeIndex index : due) {
    const Node& node = plan.project.nodes[index];
    if (node.is_test()) {
      tests[plan.decisions[index]->reason].push_back(index);
      continue;
    }
    table.rows.push_back(
        {plan.project.label(index), kind_of(node), describe(plan.project, index, *plan.decisions[index])});
    longest = std::max(longest, plan.project.label(index).size());
  }
  for (const auto& [reason, nodes] : tests) {
    const Decision& sample = *plan.decisions[nodes.front()];
    const std::string first = describe(plan.project, nodes.front(), sample);
    const bool is_shared = std::ranges::all_of(
        nodes, [&](NodeIndex node) { return plan.decisions[node]->subject == sample.subject; });
    table.rows.push_back({counted(nodes.size(), "test"), "test", is_shared ? first : "such as: " + first});
  }
  if (longest > kLongestNameBesideKind) {
    table.columns.erase(table.columns.begin() + 1);
    for (auto& row : table.rows) row.erase(row.begin() + 1);
  }
  return table;
}

void add_reused(Page& page, const Plan& plan) {
  for (const auto& [reason, nodes] : reused_by_reason(plan)) {
    if (reason == Reason::Unchanged) {
      page.line(fmt::format("{} unchanged", nodes.size()), 1);
    } else if (reason == Reason::WaitingForQuorum) {
      page.line(with_names(fmt::format("{} waiting for all parents to have new data", nodes.size()),
                           plan.project, nodes),
                1);
    } else {
      const NodeIndex first =
          std::ranges::min(nodes, {}, [&](NodeIndex node) { return plan.decisions[node]->due_at; });
      const std::string due_at = format_instant(std::chrono::ceil<Duration>(*plan.decisions[first]->due_at));
      page.line(with_names(fmt::format("{} within tolerance, the first due at {}", nodes.size(), due_at),
                           plan.project, nodes),
                1);
    }
  }
}

void add_group(Page& page, const Project& project, std::string_view what, std::span<const NodeIndex> nodes,
               Style style) {
  // Whoever reads of a failure needs the test's name.
  if (!nodes.empty()) {
    page.line(
        {with_names(fmt::format("{} {}", nodes.size(), what), project, nodes, style == Style::Bad), style},
        1);
  }
}

void add_recorded(Page& page, const Project& project, const Recorded& recorded) {
  add_group(page, project, "built", recorded.built, Style::Good);
  add_group(page, project, "failed", recorded.failed, Style::Bad);
  add_group(page, project, "blocked by a failure", recorded.blocked, Style::Warning);
  add_group(page, project, "left to be built again", recorded.to_build_again, Style::Warning);
}

std::string_view describe_difference(const BuildReport& build, NodeIndex index) {
  const Node& node = build.plan.project.nodes[index];
  if (node.is_test()) return "its verdict changed";
  if (std::ranges::binary_search(build.recorded.failed, index)) return "its build failed";
  return node.is_view() ? "its SQL changed" : "its rows changed";
}

void add_shadow(Page& page, const BuildReport& build) {
  const Project& project = build.plan.project;
  const ShadowFindings& found = *build.shadow;
  page.heading(fmt::format("Without --shadow, ods would have reused {} and saved about {}",
                           counted(found.reusable, "node"), describe_time(found.reusable_time)));
  add_group(page, project, "came out the same", found.confirmed, Style::Good);
  add_group(page, project, "could not be checked", found.unchecked, Style::Warning);
  add_group(page, project,
            fmt::format("more ({}) would have waited for a tolerance or quorum",
                        describe_time(found.held_back_time)),
            found.held_back, Style::Plain);
  if (found.wrongly_kept.empty()) return page.line({"None would have been wrongly kept", Style::Good});
  page.line({fmt::format("{} would have been wrongly kept:", found.wrongly_kept.size()), Style::Bad});
  for (const NodeIndex node : found.wrongly_kept) {
    page.line(fmt::format("{}: {}", project.label(node), describe_difference(build, node)), 1);
  }
  page.line("To have a model built on every run, set state.execute_hooks_on_any_reuse: true");
}

void write_shadow(json::Writer& out, const Project& project, const ShadowFindings& found) {
  out.begin_object()
      .member("would_reuse", found.reusable)
      .member("would_save_secs", std::chrono::round<Duration>(found.reusable_time));
  write_ids(out, "confirmed", project, found.confirmed);
  write_ids(out, "wrongly_kept", project, found.wrongly_kept);
  write_ids(out, "unchecked", project, found.unchecked);
  write_ids(out, "held_back", project, found.held_back);
  out.member("held_back_secs", std::chrono::round<Duration>(found.held_back_time)).end_object();
}

void write_recorded(json::Writer& out, const Project& project, const Recorded& recorded) {
  write_ids(out, "built", project, recorded.built);
  write_ids(out, "failed", project, recorded.failed);
  write_ids(out, "blocked", project, recorded.blocked);
  write_ids(out, "to_build_again", project, recorded.to_build_again);
}

json::Writer begin_plan(const Plan& plan, json::Sink sink = {}) {
  json::Writer out = begin_document(plan.project);
  out.drain_to(std::move(sink));
  out.member_or_null("env", plan.environment).member("now", plan.now).member("surveyed", plan.has_survey);
  std::vector<NodeIndex> decided;
  for (NodeIndex index = 0; index < plan.decisions.size(); ++index) {
    if (plan.selected[index] && plan.decisions[index]) decided.push_back(index);
  }
  out.key("decisions").begin_array().items(kThreads, decided.size(), [&](json::Writer& item, std::size_t at) {
    write_decision(item, plan.project, decided[at], *plan.decisions[decided[at]]);
  });
  out.end_array();
  return out;
}

}  // namespace

Page plan_page(const Plan& plan) {
  const std::vector<NodeIndex> due = plan.due();
  Page page = begin_page(plan.project);
  page.width_in_pipe = kRunPageWidth;
  page.gap();
  if (!due.empty()) page.table(builds_table(plan, due));
  page.heading(fmt::format("{}: {} to build, {} to reuse", plan.environment, due.size(), count_reused(plan)));
  add_reused(page, plan);
  if (!plan.has_survey) {
    page.line(
        {"The evidence is weak: without a survey of the warehouse, updated rows and outside writes go "
         "unseen, so "
         "everything is built at least daily. See ods state survey --help",
         Style::Warning});
  }
  return page;
}

std::string plan_json(const Plan& plan, json::Sink sink) {
  return end_document(begin_plan(plan, std::move(sink)));
}

Page build_page(const BuildReport& build) {
  const Recorded& recorded = build.recorded;
  Page page;
  page.width_in_pipe = kRunPageWidth;
  page.heading(fmt::format("{}: {} built, {} reused, {} failed, {} blocked", build.plan.environment,
                           recorded.built.size(), build.shadow ? 0 : count_reused(build.plan),
                           recorded.failed.size(), recorded.blocked.size()));
  add_recorded(page, build.plan.project, recorded);
  if (build.unfinished > 0) {
    page.line({fmt::format("{} not finished, and still due", build.unfinished), Style::Warning}, 1);
  }
  if (build.shadow) {
    add_shadow(page, build);
    return page;
  }
  const auto saved = build.avoided - build.overhead;
  page.line(fmt::format("Time saved: {} (reuse avoided about {}; checking took {})",
                        saved.count() > 0 ? describe_time(saved) : "none", describe_time(build.avoided),
                        describe_time(build.overhead)));
  return page;
}

std::string build_json(const BuildReport& build) {
  json::Writer out = begin_plan(build.plan);
  write_recorded(out.key("result").begin_object(), build.plan.project, build.recorded);
  out.member("reused", build.shadow ? 0 : count_reused(build.plan)).member("unfinished", build.unfinished);
  out.member("dbt_status", build.dbt_status)
      .member("avoided_secs", std::chrono::round<Duration>(build.avoided));
  out.member("overhead_secs", std::chrono::round<Duration>(build.overhead)).end_object();
  if (build.shadow) write_shadow(out.key("shadow"), build.plan.project, *build.shadow);
  return end_document(std::move(out));
}

Page record_page(const RecordReport& record, std::string_view environment) {
  Page page = begin_page(record.project);
  page.width_in_pipe = kRunPageWidth;
  page.line(record.recorded.was_known ? fmt::format("{}: this run is already recorded", environment)
                                      : fmt::format("{}: recorded {}", environment,
                                                    counted(record.recorded.built.size(), "build")));
  add_recorded(page, record.project, record.recorded);
  return page;
}

std::string record_json(const RecordReport& record, std::string_view environment) {
  json::Writer out = begin_document(record.project);
  write_recorded(out.member("env", environment).member("already_recorded", record.recorded.was_known),
                 record.project, record.recorded);
  return end_document(std::move(out));
}

void write_decision(json::Writer& out, const Project& project, NodeIndex node, const Decision& decision) {
  out.begin_object()
      .member("unique_id", project.nodes[node].unique_id)
      .member("action", to_string(decision.action));
  out.member("reason", to_string(decision.reason)).member("message", describe(project, node, decision));
  out.member("due_at", decision.due_at);
  const bool is_node = !decision.subject.empty() && project.find(decision.subject);
  out.member_or_null("cause", is_node ? std::string_view(decision.subject) : "").end_object();
}

}  // namespace ods::report
