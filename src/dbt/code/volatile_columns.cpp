#include "dbt/code/volatile_columns.hpp"

#include <algorithm>

#include "core/materialization.hpp"
#include "core/sorted.hpp"
#include "core/text.hpp"

namespace ods::dbt {
namespace {

bool has_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word_char(text[at - 1])) && (end == text.size() || !is_word_char(text[end]))) {
      return true;
    }
  }
  return false;
}

}  // namespace

void judge_stamps(FootprintBuilder& builder, const Node& node, const NodeText& text,
                  std::span<const std::string> input_stamps) {
  gate::Footprint& footprint = builder.footprint;
  const std::optional<std::string>& matched_on = text.recipe->matched_on;
  const bool keeps_stamps = !matched_on || (appends(node, text) && !builder.own_rows.use.skips_loaded_rows);
  const auto is_key = [&](const std::string& column) { return matched_on && has_word(*matched_on, column); };
  if (footprint.has_stamp && (keeps_stamps || std::ranges::any_of(footprint.stamps, is_key))) {
    footprint.clock = sql::Clock::Instant;
  }
  const bool has_input_stamps = !input_stamps.empty() && builder.may_pass_stamps && !node.is_test();
  if (has_input_stamps) footprint.stamps.append_range(input_stamps);
  footprint.computes_with_stamp |=
      has_input_stamps && (keeps_stamps || std::ranges::any_of(footprint.stamps, is_key));
  sort_without_repeats(footprint.stamps);
}

void judge_draws(FootprintBuilder& builder, const Node& node, const Recipe& recipe,
                 const gate::Draws& above) {
  gate::Footprint& footprint = builder.footprint;
  gate::Draws& draws = footprint.draws;
  const bool may_match_kept = draws.are_computed_with && above.has_kept;
  draws.add({{}, above.are_computed_with, above.has_kept});

  const bool accumulates = storage_of(node) == Storage::Accumulating && !recipe.batch;
  const bool offers_rows_again = builder.own_rows.use.offers_rows_again();
  const auto is_key = [&](const std::string& column) {
    return !recipe.matched_on || has_word(*recipe.matched_on, column);
  };
  builder.own_rows.has_random_key = accumulates && offers_rows_again &&
                                    (draws.are_computed_with || std::ranges::any_of(draws.columns, is_key));
  footprint.keys_on_draws = (builder.own_rows.has_random_key || may_match_kept) && !above.empty();
  // A row that is loaded only once keeps its values.
  if (node.type == ResourceType::Snapshot || (accumulates && !offers_rows_again)) {
    draws = {.has_kept = draws.has_kept || !draws.empty()};
  }
  if (node.is_test()) draws = {};
}

}  // namespace ods::dbt
