#include "sql/reading.hpp"

#include <algorithm>
#include <optional>

#include "core/sorted.hpp"
#include "core/text.hpp"
#include "sql/passes.hpp"

namespace ods::sql {
namespace {

Reading read_tokens(Tokens& tokens, const Setting& setting) {
  Reading reading;
  if (!tokens.is_readable()) reading.unseen = "SQL that cannot be made out";
  find_writes(tokens, setting, reading);
  Outline outline = outline_of(tokens);
  const std::vector<Source> sources = find_sources(tokens, outline, reading);
  find_calls(tokens, setting, reading);
  find_types(tokens, setting, reading);
  const Text text{.tokens = tokens, .outline = outline, .sources = sources, .setting = setting};
  find_randomness(text, reading);
  find_clock(text, reading);
  reading.self_use = find_self_use(text);
  return reading;
}

constexpr auto kLists = {&Reading::reads,  &Reading::writes, &Reading::resets, &Reading::functions,
                         &Reading::bodies, &Reading::stamps, &Reading::clears, &Reading::random_columns};

void add(Reading& sum, const Reading& more) {
  for (const auto list : kLists) {
    (sum.*list).append_range(more.*list);
  }
  for (const auto flag : {&Reading::reads_catalog, &Reading::moves_search_path, &Reading::writes_unseen,
                          &Reading::is_random, &Reading::computes_with_random, &Reading::has_stamp,
                          &Reading::computes_with_input_stamp, &Reading::passes_input_stamps}) {
    sum.*flag |= more.*flag;
  }
  sum.self_use.add(more.self_use);
  note_unseen(sum, more.unseen);
  sum.clock = std::max(sum.clock, more.clock);
}

}  // namespace

void SelfUse::add(const SelfUse& more) {
  bounded_columns.append_range(more.bounded_columns);
  watermarks.append_range(more.watermarks);
  for (const auto flag :
       {&SelfUse::skips_loaded_rows, &SelfUse::reloads_last_rows, &SelfUse::computes_with_them,
        &SelfUse::limits_load, &SelfUse::mixes_rows, &SelfUse::may_cut_group, &SelfUse::reads_earlier_rows,
        &SelfUse::may_be_ambiguous}) {
    this->*flag |= more.*flag;
  }
}

Reading read(std::string_view sql, const Dialect& dialect, const Setting& setting) {
  // A syntax under which the text is broken is not the warehouse's, unless it is broken under all.
  std::optional<Reading> readable;
  Reading broken;
  for (const Syntax& syntax : dialect.syntaxes) {
    Tokens tokens(sql, syntax, dialect);
    if (tokens.is_readable() && !readable) readable.emplace();
    add(tokens.is_readable() ? *readable : broken, read_tokens(tokens, setting));
  }
  Reading reading = readable ? std::move(*readable) : std::move(broken);
  for (const auto member : kLists) {
    std::vector<std::string>& list = reading.*member;
    sort_without_repeats(list);
  }
  return reading;
}

std::string plain_name(std::string_view relation) {
  constexpr Syntax kAnyQuotes{.backticks = true, .square_names = true, .hash_in_names = true};
  std::string name;
  const Lexeme* before = nullptr;
  const std::vector<Lexeme> lexemes = lex(relation, kAnyQuotes);
  for (const Lexeme& lexeme : lexemes) {
    const bool is_part =
        lexeme.kind == Kind::Word || lexeme.kind == Kind::QuotedName || lexeme.kind == Kind::Number;
    const bool may_follow = before == nullptr || before->text == "." || lexeme.text == "." ||
                            before->text.end() == lexeme.text.begin();
    if (!may_follow || !(is_part || (before != nullptr && (lexeme.text == "." || lexeme.text == "-")))) {
      return "";
    }
    name += lexeme.value;
    before = &lexeme;
  }
  return before == nullptr || before->kind == Kind::Symbol ? "" : to_lower(name);
}

}  // namespace ods::sql
