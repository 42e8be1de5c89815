#include "dbt/read/artifact_stream.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "dbt/read/dbt_version.hpp"

namespace ods::dbt {
namespace {

constexpr int kEarlyV2ManifestSchema = 20;

/// What every artifact has, whatever its kind.
struct Envelope {
  Metadata metadata;
  bool has_main_section = false;
  /// The first entry of the wrong shape. It waits: in another kind of artifact, the kind is the cause to
  /// give.
  std::string problem;
};

/// Returns a warning, if there is one.
std::optional<std::string> check_schema(std::string_view url, const ArtifactKind& kind,
                                        std::string_view file) {
  const auto parts = split(url, '/');
  const int schema = parts.back().starts_with('v') ? leading_number(parts.back().substr(1)) : 0;
  if (parts.size() < 2 || schema == 0) {
    throw Error(fmt::format("{} is not a dbt {} file: it has no readable metadata.dbt_schema_version", file,
                            kind.name));
  }
  if (const std::string_view found = parts[parts.size() - 2]; found != kind.name) {
    throw Error(
        fmt::format("{} is dbt's {} artifact, not its {}. Look for the right file in the same target folder",
                    file, found, kind.name));
  }
  if (schema < kind.oldest_schema) {
    throw Error(fmt::format(
        "{} has {} schema v{}, from before dbt 1.0; the oldest that ods reads is v{}. Upgrade dbt", file,
        kind.name, schema, kind.oldest_schema));
  }
  if (schema <= kind.newest_schema || (kind.name == "manifest" && schema == kEarlyV2ManifestSchema)) {
    return std::nullopt;
  }
  return fmt::format("{} has {} schema v{}, newer than the v{} that this ods knows; reading it as v{}", file,
                     kind.name, schema, kind.newest_schema, kind.newest_schema);
}

class ArtifactBatch final : public json::Batch {
 public:
  ArtifactBatch(const ArtifactKind& kind, std::string_view file, Envelope& whole,
                std::unique_ptr<SectionReader> reader)
      : kind_(kind), file_(file), whole_(whole), reader_(std::move(reader)) {}

  void section(const json::Position& inside) override {
    if (inside.section == kind_.main_section && inside.place == kind_.main_place) {
      part_.has_main_section = true;
    }
  }

  void entry(const json::Entry& entry) override {
    if (entry.section == "metadata") {
      if (entry.value.is_string()) part_.metadata[std::string(entry.key)] = entry.value.string();
      return;
    }
    try {
      reader_->entry(entry);
    } catch (const json::SyntaxError&) {
      throw;
    } catch (const Error& error) {
      if (part_.problem.empty()) part_.problem = error.what();
    }
  }

  void commit() override {
    // Another artifact is refused as soon as it shows itself, without reading on.
    if (const auto url = part_.metadata.find("dbt_schema_version"); url != part_.metadata.end()) {
      check_schema(url->second, kind_, file_);
    }
    whole_.metadata.merge(part_.metadata);
    whole_.has_main_section |= part_.has_main_section;
    if (whole_.problem.empty()) whole_.problem = part_.problem;
    reader_->commit(whole_.metadata);
  }

  void clear() override {
    part_ = {};
    reader_->clear();
  }

 private:
  const ArtifactKind& kind_;
  std::string_view file_;
  Envelope& whole_;
  Envelope part_;
  std::unique_ptr<SectionReader> reader_;
};

}  // namespace

ArtifactMetadata stream_artifact(const io::File& file, const ArtifactKind& kind, json::StreamOptions options,
                                 const std::function<std::unique_ptr<SectionReader>()>& make_reader) {
  Envelope envelope;
  options.guess = kind.guess;
  try {
    json::stream_entries(file, options, [&] {
      return std::make_unique<ArtifactBatch>(kind, file.name(), envelope, make_reader());
    });
  } catch (const json::BrokenFile& error) {
    throw Error(fmt::format("{} {}. Have dbt write it again", file.name(), error.what()));
  }

  auto& found = envelope.metadata;
  ArtifactMetadata metadata{
      found["dbt_version"],
      found["invocation_id"],
      found["project_name"],
      found["project_id"],
      found["adapter_type"],
      parse_instant(found["generated_at"]),
      parse_instant(found[found.contains("run_started_at") ? "run_started_at" : "invocation_started_at"]),
      {}};
  if (auto warning = check_schema(found["dbt_schema_version"], kind, file.name())) {
    metadata.warnings.push_back(std::move(*warning));
  }
  if (!envelope.has_main_section) {
    envelope.problem = fmt::format("its `{}` section is missing or malformed", kind.main_section);
  }
  if (!envelope.problem.empty()) {
    throw Error(fmt::format("{} is broken: {}. Have dbt write it again", file.name(), envelope.problem));
  }
  return metadata;
}

}  // namespace ods::dbt
