#include "dbt/info_schema_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>
#include <unordered_set>

#include "core/hash.hpp"
#include "dbt/info_schema_columns.hpp"
#include "dbt/project_builder.hpp"
#include "io/json_writer.hpp"
#include "io/parquet_tables.hpp"

namespace ods::dbt {
namespace {

namespace fs = std::filesystem;

struct NodeTable {
  std::string_view name;
  ResourceType type;
};

constexpr std::array<NodeTable, 6> kNodeTables{{{"models", ResourceType::Model},
                                                {"snapshots", ResourceType::Snapshot},
                                                {"seeds", ResourceType::Seed},
                                                {"sources", ResourceType::Source},
                                                {"data_tests", ResourceType::DataTest},
                                                {"exposures", ResourceType::Exposure}}};

constexpr std::string_view kNextStep = "Run dbt with --generate-info-schema again";

/// Resources that pass a dependency on but whose own tables hold nothing that ods needs.
bool is_link(ResourceType type) {
  return type == ResourceType::Function || type == ResourceType::Metric ||
         type == ResourceType::SemanticModel || type == ResourceType::SavedQuery;
}

class InfoSchemaReader {
 public:
  InfoSchemaReader(const ArtifactLocation& location, const ReadOptions& options)
      : folder_(location.path),
        needs_(options.needs),
        builder_(location, options),
        nodes_(options.needs),
        tables_(options.parquet_reader, "dbt:info-schema-version", requests()) {}

  Project read() && {
    Artifact artifact = read_project_table();
    for (const NodeTable& table : kNodeTables) {
      read_nodes(table);
    }
    read_edges();
    return std::move(builder_).finish(std::move(artifact));
  }

 private:
  [[nodiscard]] fs::path file_of(std::string_view table) const {
    return folder_ / fmt::format("dbt.{}.parquet", table);
  }

  [[nodiscard]] bool is_read(const NodeTable& table) const {
    return table.type != ResourceType::Exposure || needs_.graph;
  }

  static void require(const fs::path& file) {
    if (!io::exists(file)) {
      throw Error(fmt::format("{} is missing, so the Information Schema is incomplete. {}", file.string(),
                              kNextStep));
    }
  }

  [[nodiscard]] std::vector<io::TableRequest> requests() const {
    require(file_of("project"));
    require(file_of("edges"));
    std::vector<io::TableRequest> requests{
        {file_of("project"),
         {"schema_version?", "project_name?", "dbt_version?", "adapter_type?", "last_full_parse_at?"}}};
    for (const NodeTable& table : kNodeTables) {
      require(file_of(table.name));
      if (!is_read(table)) {
        requests.push_back({file_of(table.name), {}});
        continue;
      }
      const bool needs_config = table.type != ResourceType::Source && table.type != ResourceType::Exposure;
      auto& request = requests.emplace_back(io::TableRequest{
          file_of(table.name), {"unique_id", "enabled?", needs_config ? "config" : "config?"}});
      for (const NodeColumn& column : node_columns(table.type, needs_)) {
        request.columns.emplace_back(column.name);
      }
    }
    require(folder_ / "views.sql");  // dbt writes it last.
    requests.push_back({file_of("edges"), {}});
    if (needs_.graph) requests.back().columns = {"parent_unique_id", "child_unique_id"};
    return requests;
  }

  void open(std::string_view table) {
    file_ = file_of(table).string();
    check_version(tables_.open_next());
  }

  void check_version(const io::Cell& version) const {
    if (version.is_null() || version.text == "1") return;
    throw Error(
        fmt::format("{} has Information Schema version {}, and ods reads only version 1. Use --artifacts "
                    "manifest, or upgrade ods",
                    file_, version.text));
  }

  Artifact read_project_table() {
    Artifact artifact;
    artifact.path = folder_;
    artifact.format = ArtifactFormat::InformationSchema;
    for (open("project"); tables_.next_row();) {
      const auto row = tables_.row();
      check_version(row[0]);
      artifact.project = row[1].text;
      artifact.dbt_version = row[2].text;
      artifact.adapter = row[3].text;
      const std::string_view parsed_at = row[4].text;
      if (std::int64_t microseconds = 0;
          std::from_chars(parsed_at.begin(), parsed_at.end(), microseconds).ec == std::errc{}) {
        artifact.generated_at = Instant{std::chrono::microseconds{microseconds}};
      }
    }
    return artifact;
  }

  void read_nodes(const NodeTable& table) {
    const std::vector<NodeColumn> columns = node_columns(table.type, needs_);
    const bool needs_config = table.type == ResourceType::Model || table.type == ResourceType::Snapshot;
    bool last_left_no_trace = false;
    for (open(table.name); tables_.next_row();) {
      const auto row = tables_.row();
      const std::string& id = row[0].text;
      if (id.empty()) throw Error(fmt::format("{} has a row without a unique_id. {}", file_, kNextStep));
      bool is_enabled = row[1].text != "false";
      // Unless tests are looked at by name, a row's config alone decides whether it leaves one.
      const bool is_skipped = last_left_no_trace && row[2].is_repeat() && !looks_at_tests(needs_);
      if (!is_enabled || is_skipped) node_ = {};
      if (is_enabled && is_skipped) continue;
      if (is_enabled) {
        const json::Value node = as_manifest_node(id, columns, row.subspan(3));
        is_enabled = nodes_.add(id, table.type, node, parse_object(id, "config", row[2], needs_config));
      }
      last_left_no_trace = is_enabled && nodes_.records.empty() && nodes_.state_use.empty();
      builder_.add(nodes_);
      if (!is_enabled) disabled_.insert(hash_text(id));
    }
  }

  /// The value lasts until the next call.
  json::Value parse_object(std::string_view id, std::string_view column, const io::Cell& cell,
                           bool is_required) {
    std::string cause = "it is not an object";
    try {
      cell_text_.assign(cell.is_null() ? "null" : std::string_view(cell.text));
      const json::Value value = cell_document_.parse(cell_text_);
      if (value.is_object() || (!value.is_set() && !is_required)) return value;
    } catch (const json::SyntaxError& error) {
      cause = error.what();
    }
    throw Error(
        fmt::format("{}: the {} of {} is not readable JSON: {}. {}", file_, column, id, cause, kNextStep));
  }

  // Giving a row a manifest's shape lets one piece of code read nodes of both formats.
  json::Value as_manifest_node(std::string_view id, std::span<const NodeColumn> columns,
                               std::span<const io::Cell> cells) {
    if (columns.empty()) return {};
    if (node_.is_set() && std::ranges::all_of(cells, &io::Cell::is_repeat)) return node_;
    json::Writer out(0);
    out.begin_object();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (cells[i].is_list()) {
        out.array(columns[i].key, cells[i].items);
      } else if (columns[i].holds == NodeColumn::Holds::Json) {
        out.key(columns[i].key).raw(parse_object(id, columns[i].key, cells[i], false).raw());
      } else if (!cells[i].is_null()) {
        out.member(columns[i].key, cells[i].text);
      }
    }
    node_text_.assign(std::move(out.end_object()).take());
    return node_ = node_document_.parse(node_text_);
  }

  void read_edges() {
    std::unordered_map<Hash, NodeRecord*> by_id;
    for (NodeRecord& record : builder_.records()) {
      if (needs_.graph) by_id.emplace(hash_text(record.node.unique_id), &record);
    }
    const auto find_or_add_link = [&](std::string_view id) -> NodeRecord* {
      if (const auto found = by_id.find(hash_text(id)); found != by_id.end()) return found->second;
      const auto type = parse_resource_type(id.substr(0, id.find('.')));
      if (!type || !is_link(*type)) return nullptr;
      nodes_.add(id, *type, {}, {});
      builder_.add(nodes_);
      return by_id[hash_text(id)] = &builder_.records().back();
    };

    for (open("edges"); tables_.next_row();) {
      const std::string& parent = tables_.row()[0].text;
      if (parent.starts_with("macro.") || disabled_.contains(hash_text(parent))) continue;
      if (NodeRecord* child = find_or_add_link(tables_.row()[1].text)) {
        find_or_add_link(parent);
        child->parent_ids.push_back(hash_text(parent));
      }
    }
  }

  fs::path folder_;
  const Needs& needs_;
  ProjectBuilder builder_;
  NodeCollector nodes_;
  io::ParquetTables tables_;
  std::string file_;
  std::unordered_set<Hash> disabled_;
  io::Buffer cell_text_;
  io::Buffer node_text_;
  json::Document cell_document_;
  json::Document node_document_;
  json::Value node_;  ///< Of the row above, if that was read.
};

}  // namespace

Project read_info_schema(const ArtifactLocation& location, const ReadOptions& options) {
  return InfoSchemaReader(location, options).read();
}

}  // namespace ods::dbt
