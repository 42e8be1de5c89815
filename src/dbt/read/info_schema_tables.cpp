#include "dbt/read/info_schema_tables.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "io/threads.hpp"

namespace ods::dbt {

namespace fs = std::filesystem;

void require_file(const fs::path& file) {
  if (io::exists(file)) return;
  throw Error(fmt::format("{} is missing, so the Information Schema is incomplete. {}", file.string(),
                          kRegenerateInfoSchema));
}

io::TableRequest request_table(const fs::path& folder, std::string_view table,
                               std::vector<std::string> columns) {
  io::TableRequest request{folder / fmt::format("dbt.{}.parquet", table), std::move(columns)};
  require_file(request.file);
  return request;
}

io::TableRequest request_nodes(const fs::path& folder, const NodeTable& table, const Needs& needs) {
  if (table.type == ResourceType::Exposure && !needs.graph) return request_table(folder, table.name, {});
  const bool needs_config = table.type != ResourceType::Source && table.type != ResourceType::Exposure;
  std::vector<std::string> columns{"unique_id", "enabled?", needs_config ? "config" : "config?"};
  for (const NodeColumn& column : node_columns(table.type, needs)) columns.emplace_back(column.name);
  return request_table(folder, table.name, std::move(columns));
}

InfoSchemaTables::InfoSchemaTables(const ReadOptions& options, std::vector<io::TableRequest> requests)
    : rows(options.parquet_reader, "dbt:info-schema-version", std::move(requests)), options_(options) {}

void InfoSchemaTables::open_next() {
  if (const auto version = rows.open_next()) check_version(*version);
}

void InfoSchemaTables::check_version(std::string_view version) const {
  if (version == "1") return;
  throw Error(
      fmt::format("{} has Information Schema version {}, and ods reads only version 1. Use --artifacts "
                  "manifest, or upgrade ods",
                  rows.file(), version));
}

void InfoSchemaTables::read_nodes(const NodeTable& table, ProjectBuilder& builder) {
  constexpr std::size_t kBlocksBeforeThreads = 3;
  open_next();
  // In order, as dbt sorts its rows by id, which leaves nothing to sort later.
  io::work_in_order({options_.threads, options_.pins_threads}, kBlocksBeforeThreads, [&] {
    const auto block = std::make_shared<io::RowBlock>();
    const auto reader = std::make_shared<NodeRows>(options_.needs, table.type, rows.file());
    const auto commit = [this, reader, &builder] {
      builder.add(reader->nodes);
      for (const Hash id : std::exchange(reader->disabled, {})) disabled.insert(id);
    };
    return io::Stages{.take = [this, block] { return rows.next_block(*block); },
                      .work = [block, reader] { reader->read(*block); },
                      .commit = commit};
  });
}

}  // namespace ods::dbt
