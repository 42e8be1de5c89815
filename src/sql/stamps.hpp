#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sql/passes.hpp"

namespace ods::sql {

/// Follows columns through a text by name, to learn whether anything computes with them.
class ColumnFlow {
 public:
  explicit ColumnFlow(const Text& text);

  /// Whether a value is the same in every row, so that to sort or group by it changes nothing.
  enum class Value : std::uint8_t { Constant, Varying };

  /// The column that the value fills and does nothing else with. It is empty if it has no name here.
  [[nodiscard]] std::optional<std::string_view> column_filled_by(Span span, Value value) const;

  struct Uses {
    std::vector<std::string> new_names{};
    bool computes = false;
    bool casts_to_date = false;
    bool may_be_unnamed = false;  ///< They may be used by position, or as part of a whole row.
    bool may_reach_result = false;
  };

  /// Whether the tables that the text reads may hold the columns, or only its own queries.
  enum class Origin : std::uint8_t { Tables, Text };

  [[nodiscard]] Uses uses_of(std::span<const std::string> columns, Origin origin) const;

 private:
  /// The parts of a text whose rows may hold one of the columns that are followed.
  struct Carriers {
    std::vector<bool> nodes;    ///< As `Outline::node_of` numbers them.
    std::vector<bool> by_star;  ///< The queries in which a star may stand for such a column.
    std::vector<const Source*> sources{};
  };

  void note_position_key(std::size_t index);
  [[nodiscard]] std::optional<std::string_view> column_of_item(Span span, Value value) const;
  [[nodiscard]] std::optional<std::string_view> column_at(const Body& body, std::size_t position) const;
  [[nodiscard]] std::string_view listed_column(std::size_t bracket, std::size_t position) const;
  [[nodiscard]] bool only_names_column(std::size_t index) const;
  [[nodiscard]] bool is_unaffected_by_value(Span value) const;
  [[nodiscard]] Carriers carriers_of(const std::unordered_set<std::string_view>& columns,
                                     Origin origin) const;
  [[nodiscard]] bool may_reach_result(const Carriers& carriers) const;
  [[nodiscard]] bool uses_unnamed_columns(const Carriers& carriers) const;
  [[nodiscard]] bool moves_by_position(std::size_t query) const;

  const Text& text_;
  const Tokens& tokens_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> mentions_;
  std::unordered_map<std::size_t, std::vector<std::string_view>> lists_;  ///< Names by their bracket.
  std::vector<std::size_t> first_star_;                                   ///< For each query, a position.
  std::vector<std::size_t> last_key_;        ///< For each body, the greatest `n` in `order by n`.
  std::vector<std::size_t> insert_columns_;  ///< For each body, a bracket.
  std::unordered_map<std::size_t, std::size_t> row_columns_;  ///< The column list for each row of `values`.
};

}  // namespace ods::sql
