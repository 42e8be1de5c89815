#include "dbt/code/settling.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "core/materialization.hpp"
#include "core/text.hpp"

namespace ods::dbt {
namespace {

/// For an incremental model, by its strategy and its filter.
bool may_increment_again(const Node& node, const NodeText& text, const sql::SelfUse& use) {
  constexpr std::array kOfDbt{
      "", "default", "append", "merge", "delete+insert", "insert_overwrite", "replace_where"};
  if (!is_one_of(text.recipe->strategy, kOfDbt) || (use.limits_load && use.reads_itself())) return true;
  if (appends(node, text)) return use.offers_rows_again() || use.computes_with_them;
  if (text.recipe->has_own_merge && use.offers_rows_again()) return true;
  if (use.reloads_last_rows) {
    // One that computes from the rows before those that it reloads is written to give what a full build
    // would.
    if (use.computes_with_them) return !use.reads_earlier_rows;
    return use.mixes_rows || use.may_cut_group;
  }
  return !use.skips_loaded_rows && use.computes_with_them;
}

}  // namespace

bool appends(const Node& node, const NodeText& text) {
  if (node.materialized != "incremental") return false;
  return text.recipe->strategy == "append" ||
         (text.recipe->unique_key.empty() &&
          is_one_of(text.recipe->strategy, std::array{"", "default", "merge", "delete+insert"}));
}

std::vector<std::string> words_of_key(const Node& node, const NodeText& text) {
  if (storage_of(node) != Storage::Accumulating || text.recipe->batch || appends(node, text)) return {};
  std::vector<std::string> words;
  for (std::string_view key : text.recipe->unique_key) {
    words.push_back(sql::plain_name(key));
    for (; !key.empty(); take_while(key, std::not_fn(is_word_char))) {
      words.push_back(to_lower(take_while(key, is_word_char)));
    }
  }
  std::erase(words, "");
  return words;
}

std::vector<std::string> columns_needed(const Node& node, const NodeText& text, const sql::SelfUse& use) {
  std::vector<std::string> columns = use.watermarks;
  if (!appends(node, text)) {
    std::ranges::transform(text.recipe->unique_key, std::back_inserter(columns), sql::plain_name);
  }
  std::erase(columns, "");
  return columns;
}

gate::KeyFaults faults_that_matter(const Node& node, const NodeText& text, const sql::SelfUse& use) {
  using enum gate::KeyFaults;
  if (!use.offers_rows_again()) return None;
  if (node.type == ResourceType::Snapshot || text.recipe->strategy == "merge") return NullsOrRepeats;
  // A bound on the key itself selects all of a key's rows or none.
  const std::vector<std::string> key = words_of_key(node, text);
  const auto is_in_key = [&](const std::string& column) { return is_one_of(column, key); };
  const bool is_bounded_by_key =
      !use.bounded_columns.empty() && std::ranges::all_of(use.bounded_columns, is_in_key);
  return use.reloads_last_rows && !is_bounded_by_key ? NullsOrRepeats : Nulls;
}

bool may_repeat(const Node& node, const NodeText& text, const OwnRows& rows) {
  const sql::SelfUse& use = rows.use;
  const Storage storage = storage_of(node);
  if (storage == Storage::Custom) return node.type == ResourceType::Model;
  if (rows.is_copied_first && storage != Storage::View) return true;
  if (storage != Storage::Accumulating) return use.reads_itself() && storage != Storage::View;
  if (rows.is_changed_by_hooks || rows.runs_other_code_next || rows.has_random_key) return true;
  if (text.recipe->batch) return false;
  if (node.type == ResourceType::Snapshot) return use.reads_itself() || rows.may_alternate;
  return may_increment_again(node, text, use);
}

}  // namespace ods::dbt
