#include "dbt/run/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "gate/state.hpp"
#include "io/address.hpp"

namespace ods::dbt {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

constexpr auto kAliases = std::to_array<Alias>({{"-s", "select"},
                                                {"-m", "select"},
                                                {"--model", "select"},
                                                {"--models", "select"},
                                                {"-t", "target"},
                                                {"-f", "full-refresh"},
                                                {"-x", "fail-fast"},
                                                {"-q", "quiet"},
                                                {"-d", "debug"},
                                                {"-r", "record-timing-info"},
                                                {"--resource-type", "resource-types"},
                                                {"--exclude-resource-type", "exclude-resource-types"}});

constexpr auto kOlderVariables = std::to_array<Alias>(
    {{"defer", "defer-to-state"}, {"favor-state", "favor-state-mode"}, {"state", "artifact-state-path"}});

constexpr std::array kPartial{"empty", "sample", "favor-state"};

Flag named(std::string_view written) {
  const auto* alias = std::ranges::find(kAliases, written, &Alias::first);
  if (alias != kAliases.end()) return {std::string(alias->second)};
  const bool is_negated = written.starts_with("--no-");
  written.remove_prefix(is_negated ? 5 : std::min(written.find_first_not_of('-'), written.size()));
  return {.name = std::string(written), .is_negated = is_negated};
}

/// dbt would refuse these, but never sees them when nothing, or only a part, is due.
void check(const Flag& flag) {
  constexpr std::array kTakingValues{"select",
                                     "exclude",
                                     "selector",
                                     "resource-types",
                                     "exclude-resource-types",
                                     "indirect-selection",
                                     "state",
                                     "defer-state",
                                     "threads",
                                     "log-level",
                                     "log-format"};
  if (is_one_of(flag.name, std::array{"h", "help", "version"})) {
    throw Error("to read about dbt's flags, run dbt build --help");
  }
  if (!is_one_of(flag.name, kTakingValues)) return;
  if (flag.values.empty()) throw Error(fmt::format("dbt's flag {} needs a value", flag.words.front()));
  const std::string value = to_lower(flag.values.front());
  if ((flag.name == "threads" && !std::ranges::all_of(value, is_digit)) ||
      (flag.name == "log-level" &&
       !is_one_of(value, std::array{"trace", "debug", "info", "warn", "error", "none", "off"}))) {
    throw Error(fmt::format("'{}' is not a value of dbt's flag --{}", flag.values.front(), flag.name));
  }
}

std::vector<Flag> group_flags(std::span<const std::string> words) {
  std::vector<Flag> flags;
  for (std::string word : words) {
    // Short switches can share a dash, as in -xf.
    for (; word.size() > 2 && is_one_of(word.substr(0, 2), std::array{"-d", "-f", "-q", "-x"});
         word.erase(1, 1)) {
      flags.emplace_back(named(word.substr(0, 2))).words = {word.substr(0, 2)};
    }
    if (word.size() > 1 && word.starts_with('-') && (word[1] == '-' || is_letter(word[1]))) {
      // A short flag's value may follow at once, as in -tprod.
      const std::size_t name_end = word[1] == '-' ? std::min(word.find('='), word.size()) : 2;
      flags.push_back(named(word.substr(0, name_end)));
      if (name_end < word.size()) {
        flags.back().values.push_back(word.substr(name_end + (word[name_end] == '=' ? 1 : 0)));
      }
    } else if (flags.empty()) {
      throw Error(
          fmt::format("'{}' is not a dbt flag. Put only flags after --, as in -- --select {}", word, word));
    } else {
      flags.back().values.push_back(word);
    }
    flags.back().words.push_back(word);
  }
  std::ranges::for_each(flags, check);
  return flags;
}

}  // namespace

std::string variable_for(std::string_view prefix, std::string_view name) {
  std::string variable(prefix);
  for (const char c : name) variable += is_letter(c) ? static_cast<char>(c & ~0x20) : c;
  std::ranges::replace(variable, '-', '_');
  return variable;
}

Settings::Settings(std::span<const std::string> words, EnvironmentLookup variables)
    : flags_(group_flags(words)), variables_(std::move(variables)) {}

void Settings::replace_flag(const std::string& name, const std::string& value) {
  std::erase_if(flags_, [&](const Flag& flag) { return flag.name == name; });
  flags_.push_back({.name = name, .values = {value}, .words = {"--" + name, value}});
}

std::vector<std::string> Settings::words() const {
  std::vector<std::string> all;
  for (const Flag& flag : flags_) all.append_range(flag.words);
  return all;
}

const gate::Names& Settings::variable_names() {
  static const gate::Names names = [] {
    gate::Names all;
    for (const std::string_view name :
         {"full-refresh", "empty", "sample", "event-time-start", "event-time-end", "store-failures",
          "warn-error", "warn-error-options", "resource-types", "exclude-resource-types",
          "indirect-selection", "defer", "defer-state", "state", "favor-state", "target-path"}) {
      all.insert({variable_for("DBT_", name), variable_for("DBT_ENGINE_", name)});
    }
    return all;
  }();
  return names;
}

bool Settings::use_variables_seen(const gate::ByName<std::string>& seen) {
  seen_ = seen;
  std::erase_if(*seen_, [](const auto& entry) { return entry.second.empty(); });
  // A survey leaves out an address's credentials.
  for (auto& [name, value] : *seen_) {
    if (auto own = variables_(name); own && io::without_credentials(*own) == value) value = std::move(*own);
  }
  return std::ranges::any_of(variable_names(), [&](const std::string& name) {
    const std::string* value = gate::find_in(*seen_, name);
    return variables_(name) != (value != nullptr ? std::optional(*value) : std::nullopt);
  });
}

std::optional<std::string> Settings::variable(std::string_view name) const {
  const auto* older = std::ranges::find(kOlderVariables, name, &Alias::first);
  for (const std::string_view spelling : {name, older != kOlderVariables.end() ? older->second : name}) {
    for (const std::string_view prefix : {reads_engine_prefix_ ? "DBT_ENGINE_" : "DBT_", "DBT_"}) {
      const std::string variable = variable_for(prefix, spelling);
      if (!seen_ || !variable_names().contains(variable)) {
        if (auto value = variables_(variable)) return value;
      } else if (const std::string* value = gate::find_in(*seen_, variable)) {
        return *value;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> Settings::value(std::string_view name) const {
  if (const auto from_last = std::ranges::find_last(flags_, name, &Flag::name); !from_last.empty()) {
    const Flag* flag = &from_last.front();
    return flag->values.empty() ? fmt::to_string(!flag->is_negated)
                                : fmt::format("{}", fmt::join(flag->values, " "));
  }
  if (auto set = variable(name)) return set;
  const std::string* in_project = gate::find_in(project_flags_, to_lower(variable_for("", name)));
  return in_project != nullptr ? std::optional(*in_project) : std::nullopt;
}

bool Settings::is_on(std::string_view name) const {
  const auto set = value(name);
  return set && !is_one_of(to_lower(trim(*set)), std::array{"", "0", "false", "f", "no", "n", "off"});
}

std::vector<std::string> Settings::flag_values(std::string_view name) const {
  std::vector<std::string> all;
  for (const Flag& flag : flags_) {
    if (flag.name == name) all.append_range(flag.values);
  }
  return all;
}

LocateOptions Settings::folders() const { return {value("project-dir"), value("target-path"), std::nullopt}; }

std::optional<std::string> Settings::defer_state() const {
  const auto folder = value("defer-state");
  return folder ? folder : value("state");
}

std::optional<std::string> Settings::unusual_build() const {
  for (const std::string_view name :
       {"full-refresh", "event-time-start", "event-time-end", kPartial[0], kPartial[1], kPartial[2]}) {
    if (is_on(name)) return fmt::format("--{}", name);
  }
  return std::nullopt;
}

bool Settings::builds_partly() const {
  return std::ranges::any_of(kPartial, [&](std::string_view name) { return is_on(name); });
}

}  // namespace ods::dbt
