#include "warehouse/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/unicode.hpp"

namespace ods::warehouse {
namespace {

using gate::Names;
using gate::SurveyRequest;
using Texts = std::vector<std::string>;

/// A JSON string that can stand inside a Jinja string. Whatever Jinja or dbt's own scan for tags could act on
/// is an escape, which only `fromjson` reads.
std::string literal(std::string_view text) {
  constexpr std::string_view kSpecial = "\"'\\{}%#";
  std::string out = "\"";
  const auto escape = [&out](std::int32_t unit) { out += fmt::format(R"(\\u{:04x})", unit); };
  while (!text.empty()) {
    const Character character = take_character(text);
    const char first = character.text.front();
    if (is_printable_ascii(first) && !kSpecial.contains(first)) {
      out += first;
    } else if (character.code < 0x10000) {
      escape(character.code);
    } else {
      escape(0xD800 + (character.code - 0x10000) / 0x400);
      escape(0xDC00 + (character.code - 0x10000) % 0x400);
    }
  }
  return out + '"';
}

std::string list(const Texts& items) { return fmt::format("[{}]", fmt::join(items, ",")); }

std::string literals(Texts texts) {
  std::ranges::transform(texts, texts.begin(), literal);
  return list(texts);
}

/// dbt refuses to read a secret outside a profile.
std::string readable_variables(const Names& names) {
  Texts items;
  for (const std::string& name : names) {
    if (!name.starts_with("DBT_ENV_SECRET")) items.push_back(literal(name));
  }
  return list(items);
}

/// What is asked together. Within it schemas come first, then probes, then relations.
struct Round {
  Names schemas;
  Names probes;
  Names relations;
};

class Steps {
 public:
  /// `room` is the bytes that probes and relations may take.
  Steps(const SurveyRequest& request, std::size_t room) : request_(request), room_(room) {}

  void add_list(const Names& schemas) {
    Texts items;
    for (const std::string& key : schemas) {
      const gate::SchemaName& name = request_.schemas.at(key);
      items.push_back(list({literal(key), literal(name.database), literal(name.schema)}));
    }
    add("list", items);
  }

  void add_probes(const Names& probes) {
    Texts items;
    for (const std::string& key : probes) {
      const gate::Probe& probe = request_.probes.at(key);
      std::string item = list({literal(key), literal(probe.sql), literal(probe.this_expression),
                               probe.digest_without ? literals(*probe.digest_without) : "null",
                               literals(probe.key_words), probe.seeks_repeats ? "true" : "false",
                               literal(probe.valid_to), probe.digests_listed ? "true" : "false"});
      if (take_room(item.size() + 1)) items.push_back(std::move(item));
    }
    if (!items.empty()) add("probe", items);
  }

  /// Names are grouped by what is wanted of them and by schema, to keep the text short.
  void add_measure(const Names& relations) {
    std::map<std::pair<std::string_view, std::string>, Texts> groups;
    for (const std::string_view name : relations) {
      const std::string_view prefix = name.substr(0, name.rfind('.') + 1);
      const std::string wants = fmt::format("{}{}", request_.versions.contains(name) ? "v" : "",
                                            request_.contents.contains(name) ? "c" : "");
      std::string ending = literal(name.substr(prefix.size()));
      const std::size_t heading = groups.contains({prefix, wants}) ? 0 : literal(prefix).size() + kGroupBytes;
      if (take_room(heading + ending.size() + 1)) groups[{prefix, wants}].push_back(std::move(ending));
    }
    Texts items;
    for (const auto& [group, endings] : groups) {
      items.push_back(list({literal(group.second), literal(group.first), list(endings)}));
    }
    if (!items.empty()) add("measure", items);
  }

  void add_outside(const Names& own_schemas) {
    Texts items;
    for (const std::string& key : own_schemas) items.push_back(literal(key));
    add("outside", items);
  }

  [[nodiscard]] std::string text() const { return list(steps_); }
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  /// The most that a group's brackets and words take, even in a step of its own.
  static constexpr std::size_t kGroupBytes = 32;

  bool take_room(std::size_t bytes) {
    const bool fits = bytes <= room_;
    if (fits) room_ -= bytes;
    is_whole_ &= fits;
    return fits;
  }

  void add(std::string_view step, const Texts& items) {
    steps_.push_back(list({literal(step), list(items)}));
  }

  const SurveyRequest& request_;
  std::size_t room_;
  bool is_whole_ = true;
  Texts steps_;
};

Steps plan_steps(const SurveyRequest& request, std::size_t room) {
  Steps steps(request, room);
  Round trusted;
  Round in_suspect_schemas;
  Round suspects;
  const auto round_of = [&](std::string_view name, std::string_view relation) -> Round& {
    if (request.suspects.contains(name)) return suspects;
    const std::string_view schema = schema_of(relation, request);
    return !schema.empty() && request.suspects.contains(schema) ? in_suspect_schemas : trusted;
  };
  for (const auto& [key, name] : request.schemas) round_of(key, {}).schemas.insert(key);
  for (const auto& [key, probe] : request.probes) round_of(key, {}).probes.insert(key);
  for (const std::string& name : request.versions) round_of(name, name).relations.insert(name);
  for (const std::string& name : request.contents) round_of(name, name).relations.insert(name);

  // Even with no schema, as some warehouses list all their functions here.
  if (!trusted.schemas.empty() || suspects.schemas.empty()) steps.add_list(trusted.schemas);
  steps.add_probes(trusted.probes);
  steps.add_measure(trusted.relations);
  if (request.own_schemas) steps.add_outside(*request.own_schemas);

  for (const std::string& schema : suspects.schemas) steps.add_list({schema});
  steps.add_measure(in_suspect_schemas.relations);

  steps.add_probes(suspects.probes);
  for (const std::string& relation : suspects.relations) steps.add_measure({relation});
  return steps;
}

}  // namespace

std::string_view schema_of(std::string_view relation, const SurveyRequest& request) {
  // A quoted name can hold dots of its own.
  for (auto dot = relation.rfind('.'); dot != std::string_view::npos; dot = relation.rfind('.')) {
    relation = relation.substr(0, dot);
    if (request.schemas.contains(relation)) return relation;
  }
  return {};
}

RequestText request_text(const SurveyRequest& request, std::size_t most_bytes) {
  const auto encode = [&request](std::size_t room) {
    const Steps steps = plan_steps(request, room);
    return RequestText{
        .jinja = fmt::format("{{% set ask = {{'variables': fromjson('{}'), 'settings': fromjson('{}'), "
                             "'steps': fromjson('{}')}} %}}",
                             readable_variables(request.variables), readable_variables(request.settings),
                             steps.text()),
        .is_whole = steps.is_whole()};
  };
  const std::size_t fixed_bytes = encode(0).jinja.size();
  return encode(most_bytes - std::min(most_bytes, fixed_bytes));
}

}  // namespace ods::warehouse
