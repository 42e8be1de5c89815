#include <optional>

#include "sql/casts.hpp"
#include "sql/passes.hpp"
#include "sql/stamps.hpp"
#include "sql/words.hpp"

namespace ods::sql {
namespace {

bool is_random_call(const Tokens& tokens, std::size_t index) {
  static const WordSet names{
      "crypt_gen_random gen_random_bytes gen_random_uuid generate_uuid generateuuidv4 generateuuidv7 newid "
      "newsequentialid rand rand32 rand64 randcanonical randn random random_normal randstr randuniform "
      "shuffle sys_guid uuid uuid_generate_v1 uuid_generate_v4 uuid_short uuid_string uuidv4 uuidv7"};
  return tokens[index + 1].is("(") && names.contains(tokens[index].lower);
}

bool is_other_draw(const Token& token, const Token& next) {
  return token.is_any({"tablesample", "dbms_random"}) ||
         (token.is("sample") && (next.is("(") || next.kind == Kind::Number));
}

/// The value of the select item that holds a call, or else the call as converted.
Span value_around(const Text& text, Span call) {
  const Tokens& tokens = text.tokens;
  for (const Span item : text.outline.queries[tokens[call.first].query].items) {
    if (call.first < item.first || call.last > item.last) continue;
    const std::size_t alias = alias_of(tokens, item);
    if (alias != kNone) return {item.first, alias - (tokens[alias - 1].is("as") ? 2 : 1)};
  }
  return with_conversions(tokens, call).span;
}

}  // namespace

void find_randomness(const Text& text, Reading& reading) {
  const Tokens& tokens = text.tokens;
  std::vector<Span> calls;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (!token.is_name() || (token.role != Role::None && token.role != Role::TableFunction)) continue;
    reading.computes_with_random |= is_other_draw(token, tokens[index + 1]);
    if (is_random_call(tokens, index)) {
      calls.push_back({tokens.name_start(index), tokens.after(index + 1) - 1});
    }
  }
  reading.is_random = reading.computes_with_random || !calls.empty();
  reading.random_columns.append_range(text.setting.input_draws);
  if (calls.empty() && reading.random_columns.empty()) return;

  const ColumnFlow flow(text);
  for (const Span call : calls) {
    const auto column = flow.column_filled_by(value_around(text, call), ColumnFlow::Value::Varying);
    reading.computes_with_random |= !column || column->empty();
    if (column) reading.random_columns.emplace_back(*column);
  }
  const auto origin =
      text.setting.input_draws.empty() ? ColumnFlow::Origin::Text : ColumnFlow::Origin::Tables;
  const ColumnFlow::Uses uses = flow.uses_of(reading.random_columns, origin);
  reading.computes_with_random |= uses.computes || uses.may_be_unnamed;
  reading.random_columns.append_range(uses.new_names);
  if (!uses.may_reach_result) reading.random_columns.clear();
}

}  // namespace ods::sql
