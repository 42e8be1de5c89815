#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/folder.hpp"
#include "io/helper.hpp"

namespace ods::io {

struct TableRequest {
  std::filesystem::path file;
  /// A name that ends in `?` is optional. With none, the file is only opened.
  std::vector<std::string> columns;
};

struct Cell {
  frames::Tag tag = frames::Tag::Null;
  std::string_view text;
  std::vector<std::string_view> items;
  std::string edited;  ///< Holds `text`, if the block does not.

  [[nodiscard]] bool is_null() const { return tag == frames::Tag::Null; }
  [[nodiscard]] bool is_repeat() const { return tag == frames::Tag::Repeat; }
  [[nodiscard]] bool is_list() const { return tag == frames::Tag::List; }
};

/// Some rows of a table. Threads can each read a block of their own.
class RowBlock {
 public:
  void assign(std::string_view frames, std::size_t columns);

  /// Returns false at the block's end.
  bool next_row();

  /// Its texts last until the next row.
  [[nodiscard]] std::span<const Cell> row() const { return row_; }

 private:
  template <class Head>
  Head take_head();
  void edit(Cell& cell, std::size_t middle_bytes);
  std::string_view take(std::size_t bytes);

  Buffer bytes_;
  std::string_view unread_;
  std::vector<Cell> row_;
};

/// The rows of several Parquet files, in order. Arrow decodes them in a process of its own, `ods-parquet`.
class ParquetTables {
 public:
  /// An empty `program` is looked for as installed beside the running one.
  ParquetTables(const std::filesystem::path& program, std::string_view footer_key,
                std::vector<TableRequest> tables);

  /// Moves to the next table, once the last has been read, and returns its footer's value for the key.
  std::optional<std::string> open_next();

  /// Returns false at the table's end.
  bool next_block(RowBlock& block);

  void for_each_row(const std::function<void(std::span<const Cell>)>& visit);

  /// Of the open table.
  [[nodiscard]] std::string file() const { return tables_[opened_ - 1].file; }

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  std::vector<TableRequest> tables_;
  LocalCopies copies_;
  Helper reader_;
  std::size_t opened_ = 0;
  bool is_at_end_ = true;
};

}  // namespace ods::io
