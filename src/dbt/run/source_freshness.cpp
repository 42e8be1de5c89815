#include <algorithm>
#include <array>

#include "core/hash.hpp"
#include "core/instant.hpp"
#include "core/text.hpp"
#include "dbt/read/artifact_stream.hpp"
#include "dbt/run/artifacts.hpp"

namespace ods::dbt {
namespace {

constexpr ArtifactKind kSources{
    "sources", 3, 3, "results", json::Place::InArraySection, {looks_like_result, '{'}};

struct Row {
  std::string source;
  PreciseInstant newest_row;
  std::optional<Instant> measured_at;
};

class FreshnessSections final : public SectionReader {
 public:
  explicit FreshnessSections(std::vector<Row>& whole) : whole_(whole) {}

  void entry(const json::Entry& entry) override {
    if (entry.section != "results") return;
    const auto [id, status, max_loaded_at, snapshotted_at] =
        entry.value.pick("unique_id", "status", "max_loaded_at", "snapshotted_at");
    const auto newest_row = parse_precise_instant(max_loaded_at.string());
    // `error` means stale, and its timestamp is good. A check that failed is `runtime error`.
    if (!newest_row || !is_one_of(to_lower(status.string()), std::array{"pass", "warn", "error"})) return;
    part_.push_back({std::string(id.string()), *newest_row, parse_instant(snapshotted_at.string())});
  }

  void commit(const Metadata& /*so_far*/) override { whole_.append_range(part_); }
  void clear() override { part_.clear(); }

 private:
  std::vector<Row>& whole_;
  std::vector<Row> part_;
};

}  // namespace

SourceFreshness read_source_freshness(const std::filesystem::path& path) {
  std::vector<Row> rows;
  const auto written_at = stream_artifact(io::File::open(path), kSources, {}, [&] {
                            return std::make_unique<FreshnessSections>(rows);
                          }).generated_at;

  SourceFreshness evidence;
  evidence.written_at = written_at;
  for (const Row& row : rows) {
    const auto latest = std::max(row.measured_at, written_at);
    if (!latest) continue;
    const Instant earliest = std::min(row.measured_at.value_or(*latest), written_at.value_or(*latest));
    const Hash data = hash_pair(static_cast<Hash>(row.newest_row.instant.time_since_epoch().count()),
                                static_cast<Hash>(row.newest_row.nanoseconds));
    evidence.sources[row.source] = {DataHash{data}, row.newest_row.instant, earliest, *latest};
  }
  return evidence;
}

}  // namespace ods::dbt
