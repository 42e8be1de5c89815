#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ods/policy.hpp"
#include "ods/time.hpp"

namespace ods {

enum class ResourceType : std::uint8_t {
  Model,
  Snapshot,
  Seed,
  Source,
  DataTest,
  UnitTest,
  Function,
  Exposure,
  Analysis,
  Operation,
  Metric,
  SemanticModel,
  SavedQuery,
};

[[nodiscard]] std::string_view to_string(ResourceType type);
[[nodiscard]] std::optional<ResourceType> parse_resource_type(std::string_view text);

[[nodiscard]] std::string_view package_of(std::string_view unique_id);

/// A name for people: the id without its type, and without its package if that is `project`.
[[nodiscard]] std::string_view label_of(std::string_view unique_id, std::string_view project);

/// A position in `Project::nodes`.
using NodeIndex = std::uint32_t;

/// What selectors match and reports cite. Paths use `/` and start at the node's package.
struct Identity {
  std::string name;
  std::string version;  ///< Empty unless the model is versioned.
  std::string fqn;      ///< Joined with dots.
  std::string file;
  std::string properties_file;
  std::string group;
  std::string description;  ///< If `Needs` asked for it.
  std::vector<std::string> tags;
  /// For each of `Project::config_keys`: its value as text, or the items of its list.
  std::vector<std::vector<std::string>> config_values;
};

struct ConfigEntry {
  std::string key;
  std::string value;  ///< JSON text.

  auto operator<=>(const ConfigEntry&) const = default;
};

/// Something about a setting that changes no policy but that its author would want to know.
struct SettingNote {
  enum class Kind : std::uint8_t { Misplaced, Unportable };

  Kind kind = Kind::Misplaced;
  std::string problem;
  std::string fix;
};

/// A node's settings as its author wrote them.
struct WrittenSettings {
  std::vector<StatedValue> stated;       ///< Strongest first.
  std::vector<ConfigEntry> state_block;  ///< Its known keys, sorted, under their full names.
  std::vector<SettingNote> notes;
};

/// The rest of what dbt resolved for a node.
struct Details {
  std::string database;
  std::string schema;
  std::string alias;
  std::string meta = "{}";  ///< JSON text.
  std::vector<std::string> pre_hooks;
  std::vector<std::string> post_hooks;
  std::vector<ConfigEntry> config;  ///< Sorted; without the above, tags and unset keys.
};

/// An enabled resource. Parts behind a pointer are null unless `Needs` asked for them.
struct Node {
  std::string unique_id;
  ResourceType type = ResourceType::Model;
  bool is_python = false;
  bool is_external = false;               ///< Another project builds it.
  bool has_unknown_parent = false;        ///< It depends on something that the artifact lacks.
  bool has_freshness_thresholds = false;  ///< For sources.
  std::string materialized;
  FreshnessPolicy policy;
  LoadedAt loaded_at;              ///< For sources.
  std::vector<NodeIndex> parents;  ///< Ascending.
  std::shared_ptr<const Identity> identity;
  std::shared_ptr<const WrittenSettings> written;  ///< Also null when the node sets nothing.
  std::shared_ptr<const Details> details;

  /// Models and snapshots: the nodes whose policy is reported.
  [[nodiscard]] bool has_policy() const {
    return type == ResourceType::Model || type == ResourceType::Snapshot;
  }
  [[nodiscard]] bool is_test() const {
    return type == ResourceType::DataTest || type == ResourceType::UnitTest;
  }
  [[nodiscard]] bool is_view() const { return type == ResourceType::Model && materialized == "view"; }
  [[nodiscard]] bool is_ephemeral() const {
    return type == ResourceType::Model && materialized == "ephemeral";
  }
  [[nodiscard]] bool is_table() const { return has_policy() && !is_view() && !is_ephemeral(); }

  /// Whether its children read its own rows, and not its parents' rows through it.
  [[nodiscard]] bool holds_data() const {
    return is_table() || is_external || type == ResourceType::Source || type == ResourceType::Seed;
  }

  [[nodiscard]] std::span<const StatedValue> stated_values() const {
    return written ? std::span(written->stated) : std::span<const StatedValue>();
  }

  [[nodiscard]] std::string_view package() const { return package_of(unique_id); }
};

enum class ArtifactFormat : std::uint8_t { Manifest, InformationSchema };

[[nodiscard]] std::string_view to_string(ArtifactFormat format);

/// Where a project was read from. Text that the artifact does not give is empty.
struct Artifact {
  std::filesystem::path path;
  ArtifactFormat format = ArtifactFormat::Manifest;
  std::string dbt_version;
  std::string project;
  std::string project_id;
  std::string adapter;
  std::string invocation_id;
  std::optional<Instant> generated_at;
  std::optional<Instant> started_at;  ///< As dbt gives it: a partial parse keeps an earlier run's.
  bool shows_written_text = false;    ///< It keeps settings as written, beside their resolved values.
  bool shows_merged_blocks = false;   ///< dbt merged `state` blocks key by key. Needs `written`.
  std::vector<std::string> warnings;
};

/// Why the project's defaults are what they are.
struct DefaultsBasis {
  Defaults defaults = Defaults::Conservative;
  bool overridden = false;               ///< The caller chose them.
  std::string decided_by;                ///< A node that configures dbt State; empty if none does.
  std::size_t configuring_nodes = 0;     ///< How many do.
  bool only_packages_configure = false;  ///< All of those are in installed packages.
};

/// Something in a model's code that has it built whenever its tolerance allows.
struct RebuildCause {
  enum class Kind : std::uint8_t {
    Python,
    Clock,
    Stamp,
    UnseenInput,
    DynamicTemplate,
    DynamicHook,
    Appends,
    FileSource
  };
  NodeIndex node = 0;
  Kind kind = Kind::Python;
  std::string what{};  ///< The function or name at fault, or the model that computes with its stamp.
};

/// Which of the parts that `Needs` can ask for were read.
struct Contents {
  bool graph = false;
  bool tests = false;
  bool identity = false;
  bool written = false;
};

struct Project {
  Contents contents;
  Artifact artifact;
  DefaultsBasis basis;
  std::vector<Node> nodes;                   ///< Sorted by unique_id.
  std::vector<RebuildCause> rebuild_causes;  ///< By node, if `Needs` asked, and from a manifest only.
  std::vector<std::string> config_keys;      ///< What `Identity::config_values` holds values for.

  [[nodiscard]] bool uses_dbt_state() const { return basis.defaults == Defaults::DbtState; }
  [[nodiscard]] std::optional<NodeIndex> find(std::string_view unique_id) const;

  [[nodiscard]] std::string_view label(std::string_view unique_id) const {
    return label_of(unique_id, artifact.project);
  }
  [[nodiscard]] std::string_view label(NodeIndex index) const { return label(nodes[index].unique_id); }
};

/// One flag for each of a project's nodes.
using NodeSet = std::vector<bool>;

}  // namespace ods
