#include "dbt/read/info_schema_reader.hpp"

#include <array>
#include <charconv>
#include <unordered_map>

#include "core/hash.hpp"
#include "dbt/read/info_schema_tables.hpp"
#include "dbt/read/project_builder.hpp"

namespace ods::dbt {
namespace {

constexpr std::array<NodeTable, 6> kNodeTables{{{"models", ResourceType::Model},
                                                {"seeds", ResourceType::Seed},
                                                {"snapshots", ResourceType::Snapshot},
                                                {"sources", ResourceType::Source},
                                                {"data_tests", ResourceType::DataTest},
                                                {"exposures", ResourceType::Exposure}}};

/// Resources that pass a dependency on but whose own tables hold nothing that ods needs.
bool is_link(ResourceType type) {
  return type == ResourceType::Function || type == ResourceType::Metric ||
         type == ResourceType::SemanticModel || type == ResourceType::SavedQuery;
}

std::vector<io::TableRequest> request_tables(const std::filesystem::path& folder, const Needs& needs) {
  std::vector requests{request_table(
      folder, "project",
      {"schema_version?", "project_name?", "dbt_version?", "adapter_type?", "last_full_parse_at?"})};
  for (const NodeTable& table : kNodeTables) requests.push_back(request_nodes(folder, table, needs));
  requests.push_back(request_table(folder, "edges", {}));
  if (needs.graph) requests.back().columns = {"parent_unique_id", "child_unique_id"};
  require_file(folder / "views.sql");  // dbt writes it last.
  return requests;
}

class InfoSchemaReader {
 public:
  InfoSchemaReader(const ArtifactLocation& location, const ReadOptions& options)
      : folder_(location.path),
        needs_(options.needs),
        builder_(options),
        tables_(options, request_tables(folder_, needs_)) {}

  Project read() && {
    Artifact artifact = read_project_table();
    for (const NodeTable& table : kNodeTables) tables_.read_nodes(table, builder_);
    read_edges();
    return std::move(builder_).finish(std::move(artifact)).project;
  }

 private:
  Artifact read_project_table() {
    Artifact artifact;
    artifact.path = folder_;
    artifact.format = ArtifactFormat::InformationSchema;
    tables_.open_next();
    tables_.rows.for_each_row([&](std::span<const io::Cell> row) {
      if (!row[0].is_null()) tables_.check_version(row[0].text);
      artifact.project = row[1].text;
      artifact.dbt_version = row[2].text;
      artifact.adapter = row[3].text;
      const std::string_view parsed_at = row[4].text;
      if (std::int64_t microseconds = 0;
          std::from_chars(parsed_at.begin(), parsed_at.end(), microseconds).ec == std::errc{}) {
        artifact.generated_at = Instant{std::chrono::microseconds{microseconds}};
      }
    });
    return artifact;
  }

  void read_edges() {
    NodeRecords& records = builder_.records();
    std::unordered_map<Hash, std::size_t> by_id;
    for (std::size_t at = 0; needs_.graph && at < records.nodes.size(); ++at) {
      by_id.emplace(hash_text(records.nodes[at].unique_id), at);
    }
    const auto find_or_add_link = [&](std::string_view id) -> std::optional<std::size_t> {
      if (const auto found = by_id.find(hash_text(id)); found != by_id.end()) return found->second;
      const auto type = parse_resource_type(id.substr(0, id.find('.')));
      if (!type || !is_link(*type)) return std::nullopt;
      NodeCollector link(needs_);
      link.add(id, *type, {}, {});
      builder_.add(link);
      return by_id[hash_text(id)] = records.nodes.size() - 1;
    };

    tables_.open_next();
    tables_.rows.for_each_row([&](std::span<const io::Cell> row) {
      const std::string_view parent = row[0].text;
      if (parent.starts_with("macro.") || tables_.disabled.contains(hash_text(parent))) return;
      if (const auto child = find_or_add_link(row[1].text)) {
        find_or_add_link(parent);
        records.edges.push_back({*child, hash_text(parent)});
      }
    });
  }

  std::filesystem::path folder_;
  const Needs& needs_;
  ProjectBuilder builder_;
  InfoSchemaTables tables_;
};

}  // namespace

Project read_info_schema(const ArtifactLocation& location, const ReadOptions& options) {
  return InfoSchemaReader(location, options).read();
}

}  // namespace ods::dbt
