#include "dbt/written_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/duration.hpp"
#include "core/text.hpp"
#include "dbt/config_values.hpp"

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

void find_misplaced(std::vector<SettingNote>& notes, Value config, Value freshness) {
  for (const auto [key, value] : config.members()) {
    if (!value.is_set() || key.size() < kShortestMisplacedKey) continue;
    if (is_one_of(key, kStateKeys)) note_misplaced(notes, "", key, fmt::format("state.{}", key));
    if (key == "build_after") note_misplaced(notes, "", key, "freshness.build_after");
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

void note_unportable(std::vector<SettingNote>& notes, std::string_view key, Value value,
                     std::string_view difference, std::string fix) {
  notes.push_back({SettingNote::Kind::Unportable,
                   fmt::format("state.{} is {}, {}", key, value.to_json(), difference), std::move(fix)});
}

void find_unportable_tolerance(std::vector<SettingNote>& notes, Value resolved, Value unrendered) {
  const auto tolerance = read_duration(resolved);
  // v2 replaces the text with a count and period, and keeps it only in the unrendered config.
  const Value written = resolved.is_object() ? unrendered : resolved;
  if (!tolerance || !written.is_set() || written.is_object() ||
      written.string().find('{') != std::string_view::npos)
    return;
  if (written.is_string() && is_portable_duration(written.string())) return;
  note_unportable(notes, "lag_tolerance", written, "which dbt 1.x and v2 do not read alike",
                  fmt::format("Write \"{}\" if that is what you mean.", format_duration(*tolerance)));
}

void find_unportable(std::vector<SettingNote>& notes, Value state, Value unrendered_state) {
  find_unportable_tolerance(notes, state["lag_tolerance"], unrendered_state["lag_tolerance"]);
  const auto [quorum, pre_clone, hooks_alias] =
      state.pick("require_fresh_data_from", "pre_clone", "execute_hooks_on_reuse");
  if (const auto read = read_quorum(quorum); read && quorum.string() != to_string(*read)) {
    note_unportable(notes, "require_fresh_data_from", quorum, "which dbt v2 rejects",
                    fmt::format("Write {}.", to_string(*read)));
  }
  std::string mode = to_lower(pre_clone.string());
  if (mode == "if_table_missing") mode = "if_missing";
  if (mode != pre_clone.string() && is_one_of(mode, std::array{"never", "if_missing", "always"})) {
    note_unportable(notes, "pre_clone", pre_clone, "which dbt v2 rejects", fmt::format("Write {}.", mode));
  }
  if (const Value alias = hooks_alias.or_else(unrendered_state["execute_hooks_on_reuse"]); alias.is_set()) {
    note_unportable(notes, "execute_hooks_on_reuse", alias, "which dbt 1.x ignores",
                    "Rename it to execute_hooks_on_any_reuse.");
  }
}

/// Puts back what the author wrote where dbt's resolved config has lost it.
void restore_written_text(std::vector<StatedValue>& stated, Value unrendered_state,
                          Value unrendered_build_after) {
  for (StatedValue& value : stated) {
    if (value.origin == PolicyOrigin::StateLagTolerance && unrendered_state["lag_tolerance"].is_set()) {
      value.written = unrendered_state["lag_tolerance"].to_json();
    }
    value.filled_in = value.origin == PolicyOrigin::BuildAfterUpdatesOn && value.written == "\"any\"" &&
                      unrendered_build_after.is_object() && !unrendered_build_after["updates_on"].is_set();
  }
}

}  // namespace

std::optional<WrittenDraft> read_written_settings(const ConfigFields& config, Value unrendered,
                                                  std::vector<StatedValue> stated) {
  const auto [unrendered_state, unrendered_freshness] = unrendered.pick("state", "freshness");
  WrittenDraft draft;
  WrittenSettings& settings = draft.settings;
  // From 1.10, dbt drops a `freshness` block that has no `build_after` from the resolved config.
  find_misplaced(settings.notes, config.whole,
                 unrendered_freshness.is_object() ? unrendered_freshness : config.freshness);
  if (settings.notes.empty() && !config.has_settings()) return std::nullopt;

  find_unportable(settings.notes, config.state, unrendered_state);
  restore_written_text(stated, unrendered_state, unrendered_freshness["build_after"]);
  settings.stated = std::move(stated);
  for (const auto [key, value] : config.state.members()) {
    if (!value.is_set()) continue;
    settings.state_block.push_back({std::string("state.").append(key), value.to_json()});
    // v2 renames the hooks alias, so that key proves nothing.
    draft.block_was_merged |= unrendered_state.is_object() && unrendered_state[key].is_missing() &&
                              key != "execute_hooks_on_any_reuse";
  }
  std::ranges::sort(settings.state_block);
  return draft;
}

void add_notes_for_dbt_1(WrittenSettings& settings) {
  const auto strongest = std::ranges::find_if(settings.stated, &StatedValue::is_tolerance);
  if (strongest == settings.stated.end() || strongest->origin != PolicyOrigin::BuildAfter ||
      !strongest->is_readable())
    return;
  settings.notes.push_back(
      {SettingNote::Kind::Unportable,
       "dbt State on dbt 1.x ignores the count and period of freshness.build_after; v2 and ods apply them",
       fmt::format("Set state.lag_tolerance to \"{}\".", to_string(*strongest))});
}

}  // namespace ods::dbt
