#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/parquet_protocol.hpp"
#include "io/process.hpp"

namespace ods::io {

struct TableRequest {
  std::filesystem::path file;
  std::vector<std::string>
      columns;  ///< A name that ends in `?` is optional. With none, the file is only opened.
};

struct Cell {
  parquet_protocol::Tag tag = parquet_protocol::Tag::Null;
  std::string text;
  std::vector<std::string> items;

  [[nodiscard]] bool is_null() const { return tag == parquet_protocol::Tag::Null; }
  [[nodiscard]] bool is_repeat() const { return tag == parquet_protocol::Tag::Repeat; }
  [[nodiscard]] bool is_list() const { return tag == parquet_protocol::Tag::List; }
};

/// The rows of several Parquet files, in order. Arrow decodes them in a process of its own, `ods-parquet`.
class ParquetTables {
 public:
  /// An empty `program` is looked for as installed beside the running one.
  ParquetTables(const std::filesystem::path& program, std::string_view footer_key,
                std::vector<TableRequest> tables);

  /// Moves to the next table, once `next_row` has ended the last, and returns its footer's value for the key.
  const Cell& open_next();

  /// Returns false at the table's end.
  bool next_row();
  [[nodiscard]] std::span<const Cell> row() const { return row_; }

  /// Of the open table.
  [[nodiscard]] std::string file() const { return tables_[opened_ - 1].file; }

 private:
  void read_cell(Cell& cell);
  parquet_protocol::Frame read_frame();
  std::string_view take(std::size_t count);
  [[noreturn]] void fail(std::string_view cause) const;

  std::vector<TableRequest> tables_;
  Process reader_;
  std::size_t opened_ = 0;
  Buffer buffer_;
  std::size_t taken_ = 0;
  Cell footer_;
  std::vector<Cell> row_;
};

}  // namespace ods::io
