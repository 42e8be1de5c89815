#include "io/parquet_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <utility>

#include "ods/error.hpp"

namespace ods::io {
namespace {

namespace fs = std::filesystem;
using frames::Frame;
using frames::Tag;

std::vector<std::string> command_for(const fs::path& program, std::string_view footer_key,
                                     std::span<const TableRequest> tables, LocalCopies& copies) {
  std::vector<std::string> command{program.empty() ? find_helper("ods-parquet") : program,
                                   std::string(footer_key)};
  for (const TableRequest& table : tables) {
    command.push_back(copies.of(table.file));
    command.push_back(fmt::format("{}", fmt::join(table.columns, ",")));
  }
  return command;
}

}  // namespace

void RowBlock::assign(std::string_view frames, std::size_t columns) {
  bytes_.assign(frames);
  unread_ = columns > 0 ? bytes_.text() : "";
  row_.resize(columns);
}

template <class Head>
Head RowBlock::take_head() {
  Head head{};
  // A buffer's padding can be read.
  const std::string_view bytes = take(sizeof head);
  std::memcpy(&head, bytes.data(), bytes.size());
  return head;
}

void RowBlock::edit(Cell& cell, std::size_t middle_bytes) {
  const auto kept = take_head<frames::Kept>();
  if (cell.text.data() != cell.edited.data()) cell.edited = cell.text;
  cell.text = cell.edited.replace(kept.start, cell.edited.size() - kept.start - kept.end, take(middle_bytes));
}

bool RowBlock::next_row() {
  if (unread_.empty()) return false;
  for (Cell& cell : row_) {
    const auto frame = take_head<Frame>();
    cell.tag = frame.tag;
    if (cell.is_repeat()) continue;
    if (cell.tag == Tag::Edit) {
      edit(cell, frame.size);
      continue;
    }
    cell.text = take(cell.is_list() ? 0 : frame.size);
    cell.items.resize(cell.is_list() ? frame.size : 0);
    for (std::string_view& item : cell.items) item = take(take_head<Frame>().size);
  }
  return true;
}

std::string_view RowBlock::take(std::size_t bytes) {
  const std::string_view taken = unread_.substr(0, bytes);
  unread_.remove_prefix(taken.size());
  return taken;
}

ParquetTables::ParquetTables(const fs::path& program, std::string_view footer_key,
                             std::vector<TableRequest> tables)
    : tables_(std::move(tables)),
      reader_(command_for(program, footer_key, tables_, copies_), {.output = Process::Output::Captured}) {}

std::optional<std::string> ParquetTables::open_next() try {
  ++opened_;
  is_at_end_ = false;
  const Frame footer = reader_.read_frame();
  return footer.tag == Tag::Text ? std::optional<std::string>(reader_.take(footer.size)) : std::nullopt;
} catch (const HelperFailure& failure) {
  fail(failure.what());
}

bool ParquetTables::next_block(RowBlock& block) try {
  if (is_at_end_) return false;
  const Frame frame = reader_.read_frame();
  is_at_end_ = frame.tag == Tag::End;
  block.assign(reader_.take(frame.size), tables_[opened_ - 1].columns.size());
  return !is_at_end_;
} catch (const HelperFailure& failure) {
  fail(failure.what());
}

void ParquetTables::for_each_row(const std::function<void(std::span<const Cell>)>& visit) {
  for (RowBlock block; next_block(block);) {
    while (block.next_row()) visit(block.row());
  }
}

void ParquetTables::fail(std::string_view cause) const {
  throw Error(fmt::format("{} is not a readable table: {}. Have dbt write it again", file(), cause));
}

}  // namespace ods::io
