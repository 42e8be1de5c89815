#include "dbt/read/manifest_reader.hpp"

#include <fmt/format.h>

#include <array>

#include "core/text.hpp"
#include "dbt/read/artifact_stream.hpp"
#include "dbt/read/project_builder.hpp"

namespace ods::dbt {
namespace {

/// Whether the text starts `"type.anything": {` or `[`. In a list of ids no colon follows.
bool looks_like_entry(std::string_view text) {
  if (!text.starts_with('"')) return false;
  text.remove_prefix(1);
  const std::string_view type = take_while(text, is_word_char);
  if (!text.starts_with('.') || (type != "macro" && type != "doc" && !parse_resource_type(type))) {
    return false;
  }
  take_while(text, [](char c) { return c != '"'; });
  if (!text.starts_with("\":")) return false;
  text.remove_prefix(2);
  take_while(text, is_space);
  return text.starts_with('{') || text.starts_with('[');
}

constexpr ArtifactKind kManifest{
    "manifest", 4, 12, "nodes", json::Place::InObjectSection, {looks_like_entry, '.'}};

class ManifestSections final : public SectionReader {
 public:
  ManifestSections(const Needs& needs, Texts texts, ProjectBuilder& builder, Manifest& rest)
      : needs_(needs), texts_(texts), builder_(builder), rest_(rest), nodes_(needs, texts) {}

  void entry(const json::Entry& entry) override {
    constexpr std::array<std::string_view, 5> kGraphSections{"exposures", "functions", "metrics",
                                                             "semantic_models", "saved_queries"};
    const std::string_view section = entry.section;
    if (entry.key.empty() && !entry.value.is_set()) return;
    if (section == "nodes" || section == "sources" || (looks_at_tests(needs_) && section == "unit_tests") ||
        (needs_.graph && is_one_of(section, kGraphSections))) {
      add_node(entry);
    } else if (texts_ != Texts::Dropped && section == "macros") {
      macros_.push_back({std::string(entry.key), std::string(entry.value["macro_sql"].string())});
    } else if (texts_ != Texts::Dropped && section == "groups") {
      groups_ += hash_text(entry.value.to_json());
    }
  }

  void commit(const Metadata& so_far) override {
    if (texts_ == Texts::SqlHashed && !nodes_.hashing && so_far.contains("adapter_type") &&
        so_far.contains("invocation_id")) {
      nodes_.hashing = {&sql::dialect_of(so_far.at("adapter_type")), so_far.at("invocation_id")};
    }
    builder_.add(nodes_);
    std::ranges::move(macros_, std::back_inserter(rest_.macros));
    rest_.groups += groups_;
  }

  void clear() override {
    nodes_.clear();
    macros_.clear();
    groups_ = 0;
  }

 private:
  void add_node(const json::Entry& entry) {
    if (entry.key.empty()) throw Error(fmt::format("its `{}` section is not a mapping by id", entry.section));
    if (!entry.value.is_object()) throw Error(fmt::format("{} is not an object", entry.key));
    const auto [resource_type, config] = entry.value.pick("resource_type", "config");
    const std::string_view type_in_id = entry.key.substr(0, entry.key.find('.'));
    const auto type = parse_resource_type(resource_type.is_set() ? resource_type.string() : type_in_id);
    // A new kind of node is ignored, but a damaged model must not drop out of the report.
    if (!type && is_one_of(type_in_id, std::array{"model", "snapshot", "seed", "source"})) {
      throw Error(fmt::format("{} has the resource_type {}", entry.key, resource_type.to_json()));
    }
    if (!type) return;
    const bool needs_config = type == ResourceType::Model || type == ResourceType::Snapshot;
    if (!config.is_object() && (needs_config || config.is_set())) {
      throw Error(fmt::format("the config of {} is missing or not an object", entry.key));
    }
    nodes_.add(entry.key, *type, entry.value, config);
  }

  const Needs& needs_;
  Texts texts_;
  ProjectBuilder& builder_;
  Manifest& rest_;  ///< For all but the nodes.
  NodeCollector nodes_;
  std::vector<MacroText> macros_;
  Hash groups_ = 0;
};

Manifest stream_manifest(const ArtifactLocation& location, const ReadOptions& options, Texts texts) {
  ProjectBuilder builder(options);
  Manifest rest;
  ArtifactMetadata metadata = stream_artifact(
      io::File::open(location.path), kManifest,
      {.window_bytes = options.window_bytes,
       .pins_threads = options.pins_threads,
       .threads = options.threads},
      [&] { return std::make_unique<ManifestSections>(options.needs, texts, builder, rest); });

  Artifact artifact;
  artifact.path = location.path;
  artifact.dbt_version = std::move(metadata.dbt_version);
  artifact.project = std::move(metadata.project_name);
  artifact.project_id = std::move(metadata.project_id);
  artifact.adapter = std::move(metadata.adapter_type);
  artifact.invocation_id = std::move(metadata.invocation_id);
  artifact.generated_at = metadata.generated_at;
  artifact.shows_written_text = true;
  artifact.started_at = metadata.started_at;
  artifact.warnings = std::move(metadata.warnings);
  Manifest manifest = std::move(builder).finish(std::move(artifact));
  manifest.macros = std::move(rest.macros);
  manifest.groups = rest.groups;
  return manifest;
}

}  // namespace

Project read_manifest(const ArtifactLocation& location, const ReadOptions& options) {
  return stream_manifest(location, options, Texts::Dropped).project;
}

Manifest read_manifest_with_texts(const ArtifactLocation& location, const ReadOptions& options) {
  return stream_manifest(location, options, Texts::Kept);
}

Manifest read_whole_manifest(const ArtifactLocation& location, ReadOptions options, Texts texts) {
  if (location.format != ArtifactFormat::Manifest) {
    throw Error(
        fmt::format("{} is an Information Schema, which lacks the compiled SQL and macros that this needs. "
                    "Run dbt compile and give its manifest.json",
                    location.path.string()));
  }
  options.needs.graph = options.needs.tests = true;
  return stream_manifest(location, with_implied_needs(std::move(options)), texts);
}

ReadOptions with_implied_needs(ReadOptions options) {
  Needs& needs = options.needs;
  needs.graph |= needs.rebuild_causes;
  needs.identity |= needs.descriptions || !needs.details_of.empty() || !needs.config_keys.empty() ||
                    !needs.tests_matching.empty();
  options.window_bytes = std::max<std::size_t>(options.window_bytes, 1);
  return options;
}

}  // namespace ods::dbt
