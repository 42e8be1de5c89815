#include <optional>

#include "core/text.hpp"
#include "sql/casts.hpp"
#include "sql/passes.hpp"
#include "sql/stamps.hpp"

namespace ods::sql {
namespace {

/// One place where the clock is read.
struct Tick {
  Span span;
  Clock clock = Clock::Instant;
  bool has_own_zone = false;  ///< Its date need not change when the warehouse's does.
  bool is_duration = false;   ///< It computes with the clock, so it is never a stamp.
};

std::optional<Tick> literal_tick(const Text& text, std::size_t index) {
  const Tokens& tokens = text.tokens;
  const Span span{index, index};
  if (text.setting.is_run_literal && text.setting.is_run_literal(tokens[index].value)) {
    // The gate follows the date in UTC as well as the warehouse's.
    return Tick{.span = span, .has_own_zone = !tokens[index].value.ends_with("+00:00")};
  }
  if (!tokens.dialect().has_clock_literals) return std::nullopt;
  std::string_view rest = trim(tokens[index].lower);
  const std::string_view word = take_while(rest, is_letter);
  const bool is_day = word == "today" || word == "yesterday" || word == "tomorrow";
  if (!(is_day || word == "now") || !(rest.empty() || (rest.size() > 1 && is_digit(rest[1])))) {
    return std::nullopt;
  }
  const Token& before = tokens[index - 1];
  const Token& next = tokens[index + 1];
  const bool is_label = before.is_any({"then", "else"}) || (next.is("as") && before.is_any({"select", ","}));
  const bool is_text = next.is("::") && tokens[index + 2].is_any({"text", "varchar"}) &&
                       !tokens[index + 3].is_any({"::", ")"});
  if ((is_label && !next.is("::")) || is_text) return std::nullopt;
  return Tick{.span = span, .clock = is_day ? Clock::Date : Clock::Instant};
}

bool has_one_argument(const Tokens& tokens, std::size_t open) {
  return tokens[tokens[open].partner - 1].position == 0;
}

std::optional<Tick> named_tick(const Tokens& tokens, std::size_t index) {
  static const WordSet bare{
      "current_date current_datetime current_time current_timestamp localtime localtimestamp sysdate "
      "systimestamp utc_date utc_time utc_timestamp"};
  static const WordSet called{
      "clock_timestamp curdate current_localtime current_localtimestamp curtime get_current_time "
      "get_current_timestamp getdate getutcdate now now64 nowinblock statement_timestamp sysdatetime "
      "sysdatetimeoffset sysutcdatetime timeofday today transaction_timestamp utctimestamp yesterday"};
  const Token& token = tokens[index];
  const std::string_view word = token.lower;
  if (!tokens[index + 1].is("(")) {
    const bool is_alias = tokens[index - 1].is("as") && token.clause == Clause::Select;
    if (!bare.contains(token.key) || is_alias) return std::nullopt;
  } else if (word == "age" && has_one_argument(tokens, index + 1)) {
    return Tick{.span = {index, index}, .clock = Clock::Date};  // It counts from midnight.
  } else if (word == "ago" || (word == "unix_timestamp" && tokens[index + 2].is(")")) ||
             (token.is_any({"at", "before"}) && tokens[index + 2].is("offset"))) {
    return Tick{.span = {index, index}, .is_duration = true};
  } else if (!bare.contains(word) && !called.contains(word)) {
    return std::nullopt;
  }
  const std::size_t last = tokens[index + 1].is("(") ? tokens.after(index + 1) - 1 : index;
  const bool names_zone = last > index + 2 && !(last == index + 3 && tokens[index + 2].kind == Kind::Number);
  const bool is_date = word.ends_with("_date") || word == "curdate" || word == "today" || word == "yesterday";
  return Tick{.span = {tokens.name_start(index), last},
              .clock = is_date ? Clock::Date : Clock::Instant,
              .has_own_zone = names_zone || word.contains("utc") ||
                              (word == "sysdate" && tokens.dialect().sysdate_is_utc)};
}

/// The instants that may be stamps. Every other use of the clock is added to `clock`.
std::vector<Span> find_instants(const Text& text, Clock& clock) {
  std::vector<Span> instants;
  for (std::size_t index = 0; index < text.tokens.size(); ++index) {
    const Token& token = text.tokens[index];
    std::optional<Tick> tick;
    if (token.kind == Kind::String) tick = literal_tick(text, index);
    if (token.is_name() && token.role != Role::Target) tick = named_tick(text.tokens, index);
    if (!tick) continue;
    const Converted value = tick->clock == Clock::Date ? Converted{.span = tick->span, .is_date = true}
                                                       : with_conversions(text.tokens, tick->span);
    if (tick->is_duration || (value.is_date && (tick->has_own_zone || value.changes_zone))) {
      clock = Clock::Instant;
    } else if (value.is_date) {
      clock = std::max(clock, Clock::Date);
    } else {
      instants.push_back(value.span);
    }
  }
  return instants;
}

void find_stamps(const Text& text, const ColumnFlow& flow, const std::vector<Span>& instants,
                 Reading& reading) {
  // These two move while a statement runs.
  bool varies = false;
  for (std::size_t index = 0; index < text.tokens.size(); ++index) {
    varies |= text.tokens[index].lower == "clock_timestamp" || text.tokens[index].lower == "timeofday";
  }
  std::vector<std::string> stamps;
  bool has_stamp = false;
  bool is_read_again = false;
  for (const Span instant : instants) {
    const auto column =
        flow.column_filled_by(instant, varies ? ColumnFlow::Value::Varying : ColumnFlow::Value::Constant);
    if (!column) {
      reading.clock = Clock::Instant;
      continue;
    }
    has_stamp = true;
    is_read_again |= text.outline.body_of(text.tokens[instant.first].query).place != Place::Statement;
    if (!column->empty()) stamps.emplace_back(*column);
  }
  if (!has_stamp) return;
  const ColumnFlow::Uses uses = flow.uses_of(stamps, ColumnFlow::Origin::Text);
  if (uses.computes || (is_read_again && uses.may_be_unnamed)) {
    reading.clock = Clock::Instant;
    return;
  }
  if (uses.casts_to_date) reading.clock = Clock::Instant;
  reading.has_stamp = true;
  reading.stamps = std::move(stamps);
  reading.stamps.append_range(uses.new_names);
}

}  // namespace

void find_clock(const Text& text, Reading& reading) {
  const std::vector<Span> instants = find_instants(text, reading.clock);
  if (instants.empty() && text.setting.input_stamps.empty()) return;
  const ColumnFlow flow(text);
  find_stamps(text, flow, instants, reading);
  if (text.setting.input_stamps.empty()) return;
  const ColumnFlow::Uses uses = flow.uses_of(text.setting.input_stamps, ColumnFlow::Origin::Tables);
  reading.computes_with_input_stamp = uses.computes || uses.casts_to_date || uses.may_be_unnamed;
  reading.passes_input_stamps = uses.may_reach_result;
  reading.stamps.append_range(uses.new_names);
}

}  // namespace ods::sql
