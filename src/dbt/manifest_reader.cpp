#include "dbt/manifest_reader.hpp"

#include <fmt/format.h>

#include <array>

#include "core/text.hpp"
#include "dbt/artifact_stream.hpp"
#include "dbt/project_builder.hpp"

namespace ods::dbt {
namespace {

/// Whether the text starts `"type.anything": {` or `[`. In a list of ids no colon follows.
bool looks_like_entry(std::string_view text) {
  if (!text.starts_with('"')) return false;
  text.remove_prefix(1);
  const std::string_view type = take_while(text, is_word_char);
  if (!text.starts_with('.') || (type != "macro" && type != "doc" && !parse_resource_type(type)))
    return false;
  take_while(text, [](char c) { return c != '"'; });
  if (!text.starts_with("\":")) return false;
  text.remove_prefix(2);
  take_while(text, is_space);
  return text.starts_with('{') || text.starts_with('[');
}

constexpr ArtifactKind kManifest{"manifest", 4, 12, "nodes", json::Place::InObjectSection, looks_like_entry};

class ManifestSections final : public SectionReader {
 public:
  ManifestSections(const Needs& needs, ProjectBuilder& builder, std::vector<std::string>& metadata_adapters)
      : needs_(needs), builder_(builder), metadata_adapters_(metadata_adapters), nodes_(needs) {}

  void entry(const json::Entry& entry) override {
    constexpr std::array<std::string_view, 5> kGraphSections{"exposures", "functions", "metrics",
                                                             "semantic_models", "saved_queries"};
    const std::string_view section = entry.section;
    if (entry.key.empty() && !entry.value.is_set()) return;
    if (section == "nodes" || section == "sources" || (looks_at_tests(needs_) && section == "unit_tests") ||
        (needs_.graph && is_one_of(section, kGraphSections))) {
      add_node(entry);
    } else if (needs_.code && section == "macros") {
      add_macro(entry);
    }
  }

  void commit() override {
    builder_.add(nodes_);
    for (Macro& macro : macros_) builder_.macros().add(std::move(macro));
    metadata_adapters_.insert(metadata_adapters_.end(), adapters_.begin(), adapters_.end());
  }

  void clear() override {
    nodes_.clear();
    macros_.clear();
    adapters_.clear();
  }

 private:
  void add_node(const json::Entry& entry) {
    if (entry.key.empty()) throw Error(fmt::format("its `{}` section is not a mapping by id", entry.section));
    if (!entry.value.is_object()) throw Error(fmt::format("{} is not an object", entry.key));
    const auto [resource_type, config] = entry.value.pick("resource_type", "config");
    const auto type = parse_resource_type(resource_type.is_set() ? resource_type.string()
                                                                 : entry.key.substr(0, entry.key.find('.')));
    if (!type) return;
    const bool needs_config = type == ResourceType::Model || type == ResourceType::Snapshot;
    if (!config.is_object() && (needs_config || config.is_set())) {
      throw Error(fmt::format("the config of {} is missing or not an object", entry.key));
    }
    nodes_.add(entry.key, *type, entry.value, config);
  }

  void add_macro(const json::Entry& entry) {
    constexpr std::string_view kLastModified = "__get_relation_last_modified";
    macros_.push_back(read_macro(entry.key, entry.value));
    if (const std::string_view name = entry.key.substr(entry.key.rfind('.') + 1);
        name.ends_with(kLastModified)) {
      adapters_.emplace_back(name.substr(0, name.size() - kLastModified.size()));
    }
  }

  const Needs& needs_;
  ProjectBuilder& builder_;
  std::vector<std::string>& metadata_adapters_;
  NodeCollector nodes_;
  std::vector<Macro> macros_;
  std::vector<std::string> adapters_;
};

}  // namespace

Project read_manifest(const ArtifactLocation& location, const ReadOptions& options) {
  ProjectBuilder builder(location, options);
  std::vector<std::string> metadata_adapters;
  ArtifactMetadata metadata = stream_artifact(
      io::File::open(location.path), kManifest,
      {.window_bytes = options.window_bytes, .threads = options.threads},
      [&] { return std::make_unique<ManifestSections>(options.needs, builder, metadata_adapters); });

  Artifact artifact;
  artifact.path = location.path;
  artifact.dbt_version = std::move(metadata.dbt_version);
  artifact.project = std::move(metadata.project_name);
  artifact.project_id = std::move(metadata.project_id);
  artifact.adapter = std::move(metadata.adapter_type);
  artifact.invocation_id = std::move(metadata.invocation_id);
  artifact.generated_at = metadata.generated_at;
  artifact.shows_written_text = true;
  artifact.has_last_modified_macro = is_one_of(artifact.adapter, metadata_adapters);
  artifact.warnings = std::move(metadata.warnings);
  return std::move(builder).finish(std::move(artifact));
}

}  // namespace ods::dbt
