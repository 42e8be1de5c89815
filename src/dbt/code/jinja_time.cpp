#include "dbt/code/jinja_time.hpp"

#include <array>

#include "core/text.hpp"

namespace ods::dbt {
namespace {

using Kind = JinjaToken::Kind;

/// Moves `at` past these tokens if they are next. `'` stands for any string, and `1` for a whole number.
bool take(const JinjaTokens& tokens, std::size_t& at, std::string_view spaced) {
  std::size_t next = at;
  for (const std::string_view wanted : split(spaced, ' ')) {
    const JinjaToken& token = tokens[next++];
    const bool is_whole_number = token.kind == Kind::Number && std::ranges::all_of(token.text, is_digit);
    const bool matches = (wanted == "'" && token.kind == Kind::String) ||
                         (wanted == "1" && is_whole_number) || token.is(wanted) || token.is_name(wanted);
    if (!matches) return false;
  }
  at = next;
  return true;
}

std::string_view take_format(const JinjaTokens& tokens, std::size_t& at) {
  return take(tokens, at, ". strftime ( ' )") ? tokens[at - 2].text : "";
}

/// After a name or a closing bracket, a bracket would hold the arguments of a call.
bool opens_group(const JinjaTokens& tokens, std::size_t at) {
  const JinjaToken& before = tokens[at - 1];
  return tokens[at].is("(") && before.kind != Kind::Name && !before.is(")") && !before.is("]");
}

}  // namespace

bool is_cut_to_date(const JinjaTokens& tokens, std::size_t first, std::size_t end) {
  if (opens_group(tokens, first - 1) && (tokens[end].is("-") || tokens[end].is("+"))) {
    ++end;
    const bool shifts_by_days = take(tokens, end, "modules . datetime . timedelta (") &&
                                (take(tokens, end, "days = 1 ) )") || take(tokens, end, "weeks = 1 ) )") ||
                                 take(tokens, end, "1 ) )"));
    if (!shifts_by_days) return false;
  }
  if (const std::string_view format = take_format(tokens, end); !format.empty()) {
    return format.find_first_not_of("%Ymd-/_ ") == std::string_view::npos;
  }
  return tokens[end].is(".") &&
         is_one_of(tokens[end + 1].text, std::array{"date", "year", "month", "day", "weekday", "isoweekday"});
}

bool is_printed_whole(const JinjaTokens& tokens, std::size_t first, std::size_t end) {
  if (!take(tokens, end, ". astimezone ( modules . pytz . timezone ( ' ) )")) {
    const std::string_view format = take_format(tokens, end);
    const bool is_whole = format.starts_with("%Y-%m-%d") && format.substr(8).find("%H:%M:%S") == 1;
    if (!format.empty() && !is_whole) return false;
  }
  take(tokens, end, ". isoformat ( )");
  take(tokens, end, "| string");
  const auto is_edge = [](const JinjaToken& token) {
    return token.kind == Kind::OpenPrint || token.kind == Kind::Close || token.is("~");
  };
  return is_edge(tokens[first - 1]) && is_edge(tokens[end]);
}

bool is_set_whole(const JinjaTokens& tokens, std::size_t first, std::size_t end) {
  return tokens[first - 3].is_name("set") && tokens[first - 1].is("=") && tokens[end].kind == Kind::Close;
}

std::pair<std::size_t, std::size_t> around_run_id(const JinjaTokens& tokens, std::size_t at) {
  std::size_t next = at - 4;
  const bool is_default = take(tokens, next, "env_var ( ' ,") && tokens[at + 1].is(")");
  return is_default ? std::pair(at - 4, at + 2) : std::pair(at, at + 1);
}

std::set<std::string_view> names_for_run_id(const JinjaTokens& tokens) {
  std::set<std::string_view> names;
  for (std::size_t at = 0; at < tokens.tokens.size(); ++at) {
    if (!tokens[at].is_name("invocation_id")) continue;
    const auto [first, end] = around_run_id(tokens, at);
    if (is_set_whole(tokens, first, end)) names.insert(tokens[first - 2].text);
  }
  return names;
}

}  // namespace ods::dbt
