#include "dbt/read/setting_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/duration.hpp"
#include "core/text.hpp"
#include "dbt/read/config_values.hpp"
#include "dbt/read/policy_mapping.hpp"
#include "io/json_writer.hpp"

namespace ods::dbt {
namespace {

using json::Value;

constexpr std::size_t kShortestMisplacedKey =
    std::ranges::min(kStateKeys, {}, &std::string_view::size).size();

void note_misplaced(std::vector<SettingNote>& notes, std::string_view prefix, std::string_view key,
                    std::string_view home) {
  notes.push_back({SettingNote::Kind::Misplaced,
                   fmt::format("{}{} is in the wrong place, so dbt ignores it", prefix, key),
                   fmt::format("Move it to {}.", home)});
}

/// Whether dbt 1.x and v2 read this text as the same duration.
bool is_portable_duration(std::string_view text) {
  constexpr std::array kSharedUnits{"s",      "sec",     "secs", "second", "seconds", "m",    "min",   "mins",
                                    "minute", "minutes", "h",    "hr",     "hrs",     "hour", "hours", "d",
                                    "day",    "days",    "w",    "wk",     "wks",     "week", "weeks"};
  if (text == "0") return true;
  const auto terms = split_duration(text);
  return terms && text.find_first_of(",/+") == std::string_view::npos &&
         std::ranges::all_of(*terms, [&](const DurationTerm& term) {
           return is_one_of(term.unit, kSharedUnits) &&
                  std::abs(term.seconds - std::round(term.seconds)) < 1e-6;
         });
}

void note_unportable(std::vector<SettingNote>& notes, std::string_view key, std::string_view value,
                     std::string_view difference, std::string fix) {
  notes.push_back({SettingNote::Kind::Unportable, fmt::format("state.{} is {}, {}", key, value, difference),
                   std::move(fix)});
}

void find_unportable_tolerance(std::vector<SettingNote>& notes, Value resolved, std::string_view unrendered) {
  const auto tolerance = read_duration(resolved);
  // v2 replaces the text with a count and period, and keeps it only in the unrendered config.
  const std::string_view text = resolved.is_object() ? unrendered : resolved.string();
  const bool is_number = !resolved.is_object() && !resolved.is_string();
  if (!tolerance || (!is_number && (text.empty() || text.contains('{') || is_portable_duration(text)))) {
    return;
  }
  note_unportable(notes, "lag_tolerance", is_number ? resolved.to_json() : json::quoted(text),
                  "which dbt 1.x and v2 do not read alike",
                  fmt::format("Write \"{}\" if that is what you mean.", format_duration(*tolerance)));
}

}  // namespace

void find_misplaced(std::vector<SettingNote>& notes, Value config, Value freshness) {
  for (const auto [key, value] : config.members()) {
    if (!value.is_set() || key.size() < kShortestMisplacedKey) continue;
    if (is_one_of(key, kStateKeys)) note_misplaced(notes, "", key, fmt::format("state.{}", key));
    if (key == "build_after") note_misplaced(notes, "", key, "freshness.build_after");
    if (key == "updates_on") note_misplaced(notes, "", key, "freshness.build_after.updates_on");
  }
  for (const auto [key, value] : freshness.members()) {
    if (!value.is_set()) continue;
    if (is_one_of(key, kStateKeys)) {
      note_misplaced(notes, "freshness.", key, fmt::format("state.{}", key));
    } else if (is_one_of(key, kBuildAfterKeys)) {
      note_misplaced(notes, "freshness.", key, fmt::format("freshness.build_after.{}", key));
    } else if (key == "state") {
      note_misplaced(notes, "freshness.", key, "the top of the config, beside freshness");
    } else if (key != "build_after" &&
               !near_misses(key, std::array{std::string_view("build_after")}).empty()) {
      notes.push_back({SettingNote::Kind::Misplaced,
                       fmt::format("freshness.{} is not a key, so dbt ignores it", key),
                       "Rename it to build_after."});
    }
  }
}

void find_dropped_keys(std::vector<SettingNote>& notes, Value resolved, Value unrendered) {
  for (const auto [key, value] : unrendered.members()) {
    if (!value.is_set() || is_one_of(key, kBuildAfterKeys) || resolved[key].is_set()) continue;
    notes.push_back({SettingNote::Kind::Misplaced,
                     fmt::format("freshness.build_after.{} is {}: {}", key, value.to_json(),
                                 describe_unknown_key("freshness.build_after", key, kBuildAfterKeys)),
                     "Correct or remove the key. dbt ignores it."});
  }
}

void find_unportable(std::vector<SettingNote>& notes, Value state, Value unrendered_state) {
  find_unportable_tolerance(notes, state["lag_tolerance"], written_tolerance(unrendered_state));
  const auto [quorum, pre_clone, hooks_alias] =
      state.pick("require_fresh_data_from", "pre_clone", "execute_hooks_on_reuse");
  if (const auto read = read_quorum(quorum); read && quorum.string() != to_string(*read)) {
    note_unportable(notes, "require_fresh_data_from", quorum.to_json(), "which dbt v2 rejects",
                    fmt::format("Write {}.", to_string(*read)));
  }
  std::string mode = to_lower(pre_clone.string());
  if (mode == "if_table_missing") mode = "if_missing";
  if (mode != pre_clone.string() && is_one_of(mode, std::array{"never", "if_missing", "always"})) {
    note_unportable(notes, "pre_clone", pre_clone.to_json(), "which dbt v2 rejects",
                    fmt::format("Write {}.", mode));
  }
  if (const Value alias = hooks_alias.or_else(unrendered_state["execute_hooks_on_reuse"]); alias.is_set()) {
    note_unportable(notes, "execute_hooks_on_reuse", alias.to_json(), "which dbt 1.x ignores",
                    "Rename it to execute_hooks_on_any_reuse.");
  }
}

std::string_view written_tolerance(Value unrendered_state) {
  if (!unrendered_state.is_string()) return unrendered_state["lag_tolerance"].string();
  constexpr std::string_view kKey = "lag_tolerance";
  std::string_view code = unrendered_state.string();
  const auto key = code.find(kKey);
  if (key == std::string_view::npos) return "";
  code.remove_prefix(std::min(code.find_first_of(":=", key), code.size() - 1) + 1);
  code = trim(code);
  if (!code.starts_with('\'') && !code.starts_with('"')) return "";
  const auto parts = split(code, code.front());
  return parts.size() > 2 && trim(parts[2]).find_first_of(",})") == 0 ? parts[1] : "";
}

}  // namespace ods::dbt
