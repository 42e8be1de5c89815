#include "arrow/column_cursor.hpp"

#include <algorithm>
#include <array>
#include <concepts>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace ods::arrow_helpers {
namespace {

using Tag = FrameWriter::Tag;

// Few enough that a page far larger than the processor's cache is read in one sweep, and not in two.
constexpr std::size_t kBatchRows = 32;

/// Values lie in a row in their page, and Arrow would wait for memory at each one.
void fetch_ahead(std::string_view text) {
  constexpr std::size_t kCacheLine = 64;
  // As a number, since it may be past the page's end.
  const auto ahead = reinterpret_cast<std::uintptr_t>(text.data()) + kBatchRows * text.size();
  for (std::size_t at = 0; at < text.size(); at += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + at));  // NOLINT(performance-no-int-to-ptr)
  }
}

/// What two texts have in common at their ends, in whole steps.
frames::Kept common_ends(std::string_view text, std::string_view other) {
  constexpr std::uint32_t kStep = 16;
  const std::size_t most = std::min(text.size(), other.size());
  frames::Kept kept{0, 0};
  while (kept.start + kStep <= most && std::memcmp(&text[kept.start], &other[kept.start], kStep) == 0) {
    kept.start += kStep;
  }
  while (kept.start + kept.end + kStep <= most &&
         std::memcmp(&text[text.size() - kept.end - kStep], &other[other.size() - kept.end - kStep], kStep) ==
             0) {
    kept.end += kStep;
  }
  return kept;
}

std::string_view text_of(const parquet::ByteArray& bytes, const parquet::ColumnDescriptor& /*column*/) {
  return {reinterpret_cast<const char*>(bytes.ptr), bytes.len};
}

std::string_view text_of(bool flag, const parquet::ColumnDescriptor& /*column*/) {
  return flag ? "true" : "false";
}

std::string text_of(std::signed_integral auto number, const parquet::ColumnDescriptor& column) {
  using Unit = parquet::LogicalType::TimeUnit;
  const auto& type = *column.logical_type();
  const auto unit = type.is_timestamp() ? static_cast<const parquet::TimestampLogicalType&>(type).time_unit()
                                        : Unit::MICROS;
  if (unit == Unit::MILLIS) return std::to_string(number) + "000";
  return std::to_string(unit == Unit::NANOS ? number / 1000 : number);
}

class NullCursor final : public ColumnCursor {
 public:
  void write_cell(FrameWriter& out) override { out.add(Tag::Null); }
};

template <class Type>
class TypedCursor final : public ColumnCursor {
 public:
  explicit TypedCursor(const std::shared_ptr<parquet::ColumnReader>& reader)
      : reader_(std::static_pointer_cast<parquet::TypedColumnReader<Type>>(reader)),
        defined_(reader->descr()->max_definition_level()),
        is_list_(reader->descr()->max_repetition_level() > 0) {
    has_level();
  }

  void write_cell(FrameWriter& out) override {
    if (!has_level()) throw std::runtime_error("column " + reader_->descr()->name() + " has too few values");
    if (is_list_) {
      write_list(out);
    } else if (take_level()) {
      write_text(out, text_of(values_[next_value_++], *reader_->descr()));
    } else {
      above_ = {};
      out.add(Tag::Null);
    }
  }

  void start_block() override { above_ = {}; }

 private:
  static void write_text(FrameWriter& out, const std::string& number) { out.add(Tag::Text, number); }

  void write_text(FrameWriter& out, std::string_view text) {
    constexpr std::size_t kShortestEdited = 256;
    // The rows of a column with a dictionary share their values.
    const bool is_shared = text.data() == above_.data() && text.size() == above_.size();
    if (!is_shared && text.size() >= kShortestEdited) fetch_ahead(text);
    if (!text.empty() && (is_shared || text == above_)) {
      out.add(Tag::Repeat);
    } else if (text.size() < kShortestEdited || above_.empty()) {
      out.add(Tag::Text, text);
    } else {
      const frames::Kept kept = common_ends(text, above_);
      out.add_edit(kept, text.substr(kept.start, text.size() - kept.start - kept.end));
    }
    above_ = text;
  }

  // Items are copied, as a list can run on into the next batch.
  void write_list(FrameWriter& out) {
    items_.clear();
    do {
      if (take_level()) items_.emplace_back(text_of(values_[next_value_++], *reader_->descr()));
    } while (has_level() && repetitions_[next_level_] > 0);
    out.add(Tag::List, items_.size());
    for (const std::string& item : items_) out.add(Tag::Text, item);
  }

  bool has_level() {
    if (next_level_ < levels_) return true;
    above_ = last_of_batch_ = std::string(above_);
    std::int64_t values = 0;
    levels_ = static_cast<std::size_t>(
        reader_->ReadBatch(kBatchRows, definitions_.data(), repetitions_.data(), values_.data(), &values));
    next_level_ = next_value_ = 0;
    return levels_ > 0;
  }

  /// Returns whether the level has a value.
  bool take_level() { return definitions_[next_level_++] == defined_; }

  std::shared_ptr<parquet::TypedColumnReader<Type>> reader_;
  std::int16_t defined_;
  bool is_list_;
  std::array<typename Type::c_type, kBatchRows> values_{};
  std::array<std::int16_t, kBatchRows> definitions_{};
  std::array<std::int16_t, kBatchRows> repetitions_{};
  std::size_t levels_ = 0;
  std::size_t next_level_ = 0;
  std::size_t next_value_ = 0;
  std::string_view above_;
  std::string last_of_batch_;  ///< A value lasts only as long as its batch.
  std::vector<std::string> items_;
};

}  // namespace

std::unique_ptr<ColumnCursor> make_cursor(const std::shared_ptr<parquet::ColumnReader>& reader) {
  if (!reader) return std::make_unique<NullCursor>();
  switch (reader->type()) {
    case parquet::Type::BYTE_ARRAY: return std::make_unique<TypedCursor<parquet::ByteArrayType>>(reader);
    case parquet::Type::BOOLEAN: return std::make_unique<TypedCursor<parquet::BooleanType>>(reader);
    case parquet::Type::INT32: return std::make_unique<TypedCursor<parquet::Int32Type>>(reader);
    case parquet::Type::INT64: return std::make_unique<TypedCursor<parquet::Int64Type>>(reader);
    default: throw std::runtime_error("column " + reader->descr()->name() + " has an unexpected type");
  }
}

}  // namespace ods::arrow_helpers
