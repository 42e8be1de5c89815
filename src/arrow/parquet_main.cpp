// ods-parquet: decodes Parquet for ods. See docs/adr/0003-arrow-in-its-own-process.md.

#include <arrow/util/key_value_metadata.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <exception>
#include <future>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "arrow/column_cursor.hpp"
#include "arrow/large_page_pool.hpp"

namespace ods::arrow_helpers {
namespace {

using Tag = FrameWriter::Tag;

/// The leaf under the top-level field of that name: the two writers name a list's inner levels differently.
std::optional<int> find_column(const parquet::SchemaDescriptor& schema, std::string name) {
  const bool is_optional = name.ends_with('?');
  if (is_optional) name.pop_back();
  for (int column = 0; column < schema.num_columns(); ++column) {
    if (schema.GetColumnRoot(column)->name() == name) return column;
  }
  if (!is_optional) throw std::runtime_error("it has no column named " + name);
  return std::nullopt;
}

/// The requested columns of one file.
class OpenTable {
 public:
  /// Unpacks the first page of each, which may be all of a column, and much of the work.
  OpenTable(const std::string& path, const std::string& names) {
    static LargePagePool pool;
    parquet::ReaderProperties properties(&pool);
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    file_ = parquet::ParquetFileReader::OpenFile(path, /*memory_map=*/false, properties);
    try {
      std::istringstream list(names);
      for (std::string name; std::getline(list, name, ',');) {
        columns_.push_back(find_column(*file_->metadata()->schema(), name));
      }
      open_next_group();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }

  void write(FrameWriter& out, const std::string& footer_key) {
    constexpr std::size_t kBlockBytes = std::size_t{128} << 10U;
    const auto& footer = file_->metadata()->key_value_metadata();
    const int key = footer ? footer->FindKey(footer_key) : -1;
    key >= 0 ? out.add(Tag::Text, footer->value(key)) : out.add(Tag::Null);
    // The footer comes first, as a newer version would explain the failure.
    if (failure_) std::rethrow_exception(failure_);

    for (FrameWriter block; rows_left_ > 0; open_next_group()) {
      for (const auto& cursor : cursors_) cursor->start_block();
      for (; rows_left_ > 0 && block.size() < kBlockBytes; --rows_left_) {
        for (const auto& cursor : cursors_) cursor->write_cell(block);
      }
      out.add(Tag::Text, block.size());
      out.flush();
      block.flush();
    }
    out.add(Tag::End);
    out.flush();
  }

 private:
  /// Does nothing while the open one has rows left.
  void open_next_group() {
    while (rows_left_ <= 0 && !columns_.empty() && next_group_ < file_->metadata()->num_row_groups()) {
      cursors_.clear();
      group_ = file_->RowGroup(next_group_++);
      rows_left_ = group_->metadata()->num_rows();
      for (const auto column : columns_) {
        cursors_.push_back(make_cursor(column ? group_->Column(*column) : nullptr));
      }
    }
  }

  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::vector<std::optional<int>> columns_;
  int next_group_ = 0;
  std::shared_ptr<parquet::RowGroupReader> group_;
  std::vector<std::unique_ptr<ColumnCursor>> cursors_;
  std::int64_t rows_left_ = 0;
  std::exception_ptr failure_;
};

/// `requests` are pairs of a file and its columns.
void write_tables(FrameWriter& out, const std::string& footer_key, std::span<char*> requests) {
  std::vector<std::future<OpenTable>> tables;
  for (; !requests.empty(); requests = requests.subspan(2)) {
    tables.push_back(
        std::async(std::launch::async, [requests] { return OpenTable(requests[0], requests[1]); }));
  }
  for (std::future<OpenTable>& table : tables) table.get().write(out, footer_key);
}

}  // namespace
}  // namespace ods::arrow_helpers

int main(int count, char** arguments) {
  using ods::arrow_helpers::FrameWriter;
  if (count < 4 || count % 2 != 0) {
    std::fputs("ods-parquet is run by ods, to read dbt's Information Schema.\n", stderr);
    return 2;
  }
  FrameWriter out;
  try {
    ods::arrow_helpers::write_tables(out, arguments[1], std::span(arguments + 2, arguments + count));
  } catch (const std::exception& error) {
    out.add(FrameWriter::Tag::Failure, error.what());
  }
  out.flush();
}
