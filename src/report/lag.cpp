#include "report/lag.hpp"

#include <algorithm>
#include <tuple>

#include "core/graph.hpp"
#include "core/sorted.hpp"
#include "report/common.hpp"

namespace ods::report {
namespace {

// Every path of a chain in full would be quadratic. Past these sizes, a path keeps its start and last hops.
constexpr std::size_t kMostIdsInJson = 2'000'000;
constexpr std::size_t kMostHopsInTable = 50'000;
constexpr std::size_t kKeptHops = 8;

struct ShownPath {
  std::vector<NodeIndex> nodes;
  std::size_t omitted = 0;  ///< How many are left out after the first.
};

class PathCutter {
 public:
  PathCutter(const LagListing& listing, std::size_t most_hops) : listing_(listing) {
    std::size_t hops = 0;
    for (const NodeIndex node : listing.nodes) hops += listing.lags[node].path_length;
    cuts_ = hops > most_hops;
  }

  /// The worst node's path is always whole.
  [[nodiscard]] ShownPath path_to(NodeIndex node) const {
    const Lag& lag = listing_.lags[node];
    if (!cuts_ || node == listing_.worst_first.front() || lag.path_length <= kKeptHops + 1) {
      return {lag_path(listing_.lags, node)};
    }
    ShownPath shown{lag_path(listing_.lags, node, kKeptHops + 1), lag.path_length - kKeptHops - 1};
    shown.nodes.front() = lag.start;
    return shown;
  }

 private:
  const LagListing& listing_;
  bool cuts_ = false;
};

std::string describe_path(const ShownPath& path, const std::vector<std::string>& hop_texts) {
  if (path.nodes.empty()) return "no new data ever reaches it";
  std::string text = hop_texts[path.nodes.front()];
  if (path.omitted > 0) text += fmt::format(" → {} more", path.omitted);
  for (const NodeIndex node : std::span(path.nodes).subspan(1)) text.append(" → ").append(hop_texts[node]);
  return text;
}

}  // namespace

LagListing::LagListing(const Project& listed_project, const NodeSet& selected,
                       std::optional<Duration> schedule, std::optional<Duration> limit)
    : project(listed_project), run_every(schedule), max_lag(limit), lags(worst_lags(project, run_every)) {
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    if (selected[index] && has_lag(project.nodes[index])) nodes.push_back(index);
  }
  worst_first = nodes;
  std::ranges::stable_sort(worst_first, std::greater{}, [&](NodeIndex node) {
    return std::tuple(lags[node].worst.value_or(Duration::max()), lags[node].path_length);
  });
}

std::string describe_schedule(std::optional<Duration> run_every) {
  return run_every ? "with a run every " + format_duration(*run_every)
                   : "if dbt runs continuously (--run-every adds a schedule)";
}

std::string describe_hop(const Node& node) {
  if (!node.is_table()) return "";
  if (node.is_python) return "Python, always built";
  if (!can_lag(node)) return "never reused";
  return format_duration(node.policy.lag_tolerance) + (node.policy.quorum == Quorum::All ? ", all" : "");
}

Page lag_page(const LagListing& listing) {
  const Project& project = listing.project;
  std::vector<std::string> hop_texts;
  hop_texts.reserve(project.nodes.size());
  for (const Node& node : project.nodes) {
    const std::string hop = describe_hop(node);
    hop_texts.push_back(std::string(project.label(node.unique_id)) + (hop.empty() ? "" : " (" + hop + ")"));
  }

  const PathCutter cutter(listing, kMostHopsInTable);
  Table table{{{"Node"}, {"Worst lag", true}, {"Path"}}};
  std::vector<NodeIndex> waiting;
  std::vector<NodeIndex> over;
  for (const NodeIndex node : listing.worst_first) {
    const Lag& lag = listing.lags[node];
    if (lag.unbounded_by) waiting.push_back(*lag.unbounded_by);
    if (listing.is_over_limit(node)) over.push_back(node);
    const bool is_exposure = project.nodes[node].type == ResourceType::Exposure;
    table.rows.push_back(
        {std::string(project.label(node)) + (is_exposure ? " (exposure)" : ""),
         {describe_lag(lag.worst), listing.is_over_limit(node) || !lag.worst ? Style::Bad : Style::Plain},
         describe_path(cutter.path_to(node), hop_texts)});
  }

  Page page = begin_page(project);
  page.line("How long new source data can wait, " + describe_schedule(listing.run_every));
  page.gap();
  page.table(std::move(table));
  page.gap();
  sort_without_repeats(waiting);
  if (!waiting.empty()) {
    page.line({"Unbounded, because one quiet parent holds back a table that needs all of them: " +
                   list_labels(project, waiting, 20),
               Style::Warning});
  }
  if (listing.max_lag) {
    page.line({fmt::format("{} can pass the limit of {}{}{}", counted(over.size(), "node"),
                           format_duration(*listing.max_lag), over.empty() ? "" : ": ",
                           list_labels(project, over, 10)),
               over.empty() ? Style::Good : Style::Bad});
  }
  return page;
}

std::string lag_json(const LagListing& listing) {
  const Project& project = listing.project;
  const PathCutter cutter(listing, kMostIdsInJson);
  json::Writer out = begin_document(project);
  out.member("run_every_secs", listing.run_every)
      .member("max_lag_secs", listing.max_lag)
      .key("nodes")
      .begin_array();
  for (const NodeIndex node : listing.nodes) {
    const Lag& lag = listing.lags[node];
    const ShownPath path = cutter.path_to(node);
    out.begin_object().member("unique_id", project.nodes[node].unique_id).member("worst_lag_secs", lag.worst);
    out.member_or_null("unbounded_by",
                       lag.unbounded_by ? std::string_view(project.nodes[*lag.unbounded_by].unique_id) : "");
    write_ids(out.member("over_limit", listing.is_over_limit(node)), "path", project, path.nodes);
    out.member("path_omitted", path.omitted).end_object();
  }
  return end_document(std::move(out.end_array()));
}

}  // namespace ods::report
