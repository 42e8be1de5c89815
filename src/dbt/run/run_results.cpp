#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/duration.hpp"
#include "core/text.hpp"
#include "dbt/read/artifact_stream.hpp"
#include "dbt/run/artifacts.hpp"

namespace ods::dbt {
namespace {

using gate::Outcome;
using json::Value;

constexpr ArtifactKind kRunResults{"run-results",           4, 6, "results", json::Place::InArraySection,
                                   {looks_like_result, '{'}};

Outcome read_outcome(std::string_view status, std::string_view message) {
  const std::string lower = to_lower(status);
  if (lower == "skipped") return Outcome::Skipped;
  if (lower == "no-op" || lower == "reused") return Outcome::Untouched;
  if (lower != "success" && lower != "pass" && lower != "warn") return Outcome::Failed;
  // dbt State on 1.x reports its own reuse as a success. A clone holds another environment's rows.
  if (message.starts_with("NO-OP")) return Outcome::Untouched;
  if (message.starts_with("CLONE")) return Outcome::Partial;
  return lower == "warn" ? Outcome::Warned : Outcome::Succeeded;
}

struct RunParts {
  std::map<std::string, gate::NodeResult, std::less<>> results;
  std::map<std::string, std::string, std::less<>> flags;  ///< Those of `args` that are on.
  Instant first_start = Instant::max();
  std::chrono::milliseconds elapsed{0};
};

class RunSections final : public SectionReader {
 public:
  explicit RunSections(RunParts& whole) : whole_(whole) {}

  void entry(const json::Entry& entry) override {
    if (entry.section == "results") {
      add_result(entry.value);
    } else if (entry.section == "elapsed_time") {
      part_.elapsed = to_elapsed(entry.value.number().value_or(0));
    } else if (entry.section == "args" && !entry.value.is_false() && !entry.value.text().empty()) {
      part_.flags[std::string(entry.key)] = entry.value.text();
    }
  }

  void commit(const Metadata& /*so_far*/) override {
    whole_.results.merge(part_.results);
    for (const auto& [id, result] : part_.results) add_to(whole_, id, result);
    whole_.flags.merge(part_.flags);
    whole_.first_start = std::min(whole_.first_start, part_.first_start);
    whole_.elapsed = std::max(whole_.elapsed, part_.elapsed);
  }

  void clear() override { part_ = {}; }

 private:
  /// Of two rows for one node, anything but a success wins.
  static void add_to(RunParts& parts, std::string_view id, const gate::NodeResult& result) {
    const auto [known, is_new] = parts.results.emplace(id, result);
    if (!is_new && result.outcome != Outcome::Succeeded) known->second = result;
  }

  void add_result(Value row) {
    const auto [id, status, message, timing, seconds] =
        row.pick("unique_id", "status", "message", "timing", "execution_time");
    if (!id.is_string() || !status.is_string()) throw Error("a result has no unique_id or status");
    gate::NodeResult result{.outcome = read_outcome(status.string(), message.string()),
                            .took = to_elapsed(seconds.number().value_or(0))};
    for (const Value step : timing.elements()) {
      const auto [started_at, completed_at] = step.pick("started_at", "completed_at");
      part_.first_start =
          std::min(part_.first_start, parse_instant(started_at.string()).value_or(Instant::max()));
      result.finished_at = std::max(result.finished_at, parse_instant(completed_at.string()));
    }
    add_to(part_, id.string(), result);
  }

  RunParts& whole_;
  RunParts part_;
};

class CompiledSections final : public SectionReader {
 public:
  explicit CompiledSections(Manifest& manifest) : manifest_(manifest) {}

  void entry(const json::Entry& entry) override {
    const auto [id, sql] = entry.value.pick("unique_id", "compiled_code");
    const auto node = manifest_.project.find(id.string());
    if (node && !sql.string().empty()) found_.emplace_back(*node, sql.string());
  }

  void commit(const Metadata& /*so_far*/) override {
    for (auto& [node, sql] : found_) manifest_.texts[node].compiled = Shared(std::move(sql));
  }

  void clear() override { found_.clear(); }

 private:
  Manifest& manifest_;
  std::vector<std::pair<NodeIndex, std::string>> found_;
};

}  // namespace

void add_compiled_sql(Manifest& manifest, const std::filesystem::path& results) {
  stream_artifact(io::File::open(results), kRunResults, {},
                  [&] { return std::make_unique<CompiledSections>(manifest); });
}

bool looks_like_result(std::string_view text) {
  if (!text.starts_with('{')) return false;
  text.remove_prefix(1);
  take_while(text, is_space);
  return text.starts_with("\"status\"") || text.starts_with("\"unique_id\"");
}

gate::Run read_run_results(const std::filesystem::path& path) {
  RunParts parts;
  const ArtifactMetadata metadata = stream_artifact(io::File::open(path), kRunResults, {},
                                                    [&] { return std::make_unique<RunSections>(parts); });
  if (metadata.invocation_id.empty() || !metadata.generated_at) {
    throw Error(fmt::format(
        "{} has no invocation_id or generated_at in its metadata. Have dbt write it again", path.string()));
  }
  // `compile` and `docs generate` also report success on every model.
  const std::string command = parts.flags[parts.flags.contains("which") ? "which" : "command"];
  if (!is_one_of(command, std::array{"build", "run", "seed", "snapshot", "test", "clone"})) {
    throw Error(
        fmt::format("{} is from `dbt {}`, which builds nothing. Record straight after dbt build, run, seed, "
                    "snapshot or test",
                    path.string(), command == "generate" ? "docs generate" : command));
  }

  gate::Run run;
  run.id = metadata.invocation_id;
  run.finished_at = *metadata.generated_at;
  run.started_at = parts.first_start == Instant::max() ? run.finished_at - parts.elapsed : parts.first_start;
  run.is_full_refresh = parts.flags.contains("full_refresh");
  run.is_partial = command == "clone" || parts.flags.contains("empty") || parts.flags.contains("sample") ||
                   parts.flags.contains("favor_state");
  run.is_backfill = parts.flags.contains("event_time_start");
  run.target = parts.flags["target"];
  run.results = std::move(parts.results);
  return run;
}

}  // namespace ods::dbt
