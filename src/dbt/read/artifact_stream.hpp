#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/json_stream.hpp"
#include "ods/time.hpp"

namespace ods::dbt {

/// One of dbt's JSON artifacts, as named in its `metadata.dbt_schema_version`.
struct ArtifactKind {
  std::string_view name;
  int oldest_schema;
  int newest_schema;
  std::string_view main_section;
  json::Place main_place;
  json::EntryGuess guess;
};

struct ArtifactMetadata {
  std::string dbt_version;
  std::string invocation_id;
  std::string project_name;
  std::string project_id;
  std::string adapter_type;
  std::optional<Instant> generated_at;
  std::optional<Instant> started_at;
  std::vector<std::string> warnings;
};

/// The texts of an artifact's `metadata`, by key.
using Metadata = std::map<std::string, std::string, std::less<>>;

/// Reads one kind of artifact's own sections. Like a `json::Batch`, it has no outside effect until `commit`.
class SectionReader {
 public:
  virtual ~SectionReader() = default;

  /// Throws `Error`, without the file's name, for an entry of the wrong shape.
  virtual void entry(const json::Entry& entry) = 0;
  virtual void commit(const Metadata& so_far) = 0;
  virtual void clear() = 0;
};

/// Streams an artifact through readers, one for each thread. Throws `Error` if it is broken or of another
/// kind.
ArtifactMetadata stream_artifact(const io::File& file, const ArtifactKind& kind, json::StreamOptions options,
                                 const std::function<std::unique_ptr<SectionReader>()>& make_reader);

}  // namespace ods::dbt
