#include "dbt/code/compiled_sql.hpp"

#include <set>

#include "core/text.hpp"

namespace ods::dbt {
namespace {

/// dbt 1.x dates a manifest when it begins to parse, which is a little after it started.
constexpr Duration kLongestStartUp = std::chrono::minutes{2};

/// A manifest's own start time is missing before 1.10, and a partial parse keeps that of an earlier run.
bool may_be_start(Instant time, const Artifact& run) {
  if (run.started_at && time < *run.started_at - Duration{1}) return false;
  return (run.started_at && time <= *run.started_at + Duration{5}) ||
         (run.generated_at && time <= *run.generated_at && time >= *run.generated_at - kLongestStartUp);
}

/// `rest` follows the seconds of a time.
std::string_view zone_of(std::string_view rest) {
  take_while(rest, [](char c) { return c == '.' || is_digit(c); });
  const bool has_offset = rest.size() >= 6 && (rest[0] == '+' || rest[0] == '-') && rest[3] == ':';
  return has_offset ? rest.substr(0, 6) : "Z";
}

/// The times in `text`, to the second, at which the run may have started.
std::set<Instant> starts_in(std::string_view text, const Artifact& run) {
  constexpr std::size_t kLength = std::string_view("2027-01-02 13:27:43").size();
  std::set<Instant> starts;
  for (std::size_t at = 0; at + kLength <= text.size(); ++at) {
    if (!is_digit(text[at]) || text[at + 4] != '-') continue;
    std::string written = std::string(text.substr(at, kLength)).append(zone_of(text.substr(at + kLength)));
    written[10] = 'T';
    if (const auto time = parse_instant(written); time && may_be_start(*time, run)) starts.insert(*time);
  }
  return starts;
}

/// The node's text in that manifest, if it has been compiled there from the same template.
const NodeText* find_text(const Templates& templates, NodeIndex node, const Manifest& compiled) {
  const NodeIndex own = templates.tested_model(node).value_or(node);
  const auto there = &compiled == &templates.manifest()
                         ? own
                         : compiled.project.find(templates.manifest().project.nodes[own].unique_id);
  if (!there) return nullptr;
  const NodeText& text = compiled.texts[*there];
  return text.is_compiled() && text.recipe->jinja == templates.text(own).recipe->jinja ? &text : nullptr;
}

/// No artifact has the exact start, and a template may print another time in its place, such as a
/// scheduler's. So a time is left out only if it is alone, and then the hash holds what else could have given
/// it.
CodeHash hash_without_stamps(std::string_view sql, const Effects& effects, std::optional<Hash> other_times,
                             const Artifact& run) {
  const auto holds_run = run_literals(effects, run);
  const bool drops_start = other_times && starts_in(sql, run).size() == 1;
  // Any other text in the same literal must count.
  const auto is_only_run = [&](std::string_view literal) {
    return holds_run && holds_run(literal) &&
           (literal == run.invocation_id ||
            (drops_start && (parse_instant(literal) || parse_instant(std::string(literal) + 'Z'))));
  };
  const CodeHash hash =
      sql::canonical_hash(sql, sql::dialect_of(run.adapter), {.is_run_literal = is_only_run});
  return CodeHash{static_cast<Hash>(hash) + (drops_start ? *other_times : 0)};
}

}  // namespace

std::function<bool(std::string_view)> run_literals(const Effects& effects, const Artifact& run) {
  const bool has_id = effects.has(Effect::PrintsRunId) && !run.invocation_id.empty();
  const bool has_start = effects.has(Effect::PrintsRunStart) && (run.started_at || run.generated_at);
  if (!has_id && !has_start) return {};
  return [has_id, has_start, &run](std::string_view literal) {
    return (has_id && literal.contains(run.invocation_id)) || (has_start && !starts_in(literal, run).empty());
  };
}

const std::string* find_compiled(const Templates& templates, NodeIndex node, const Manifest& compiled) {
  const NodeText* text = find_text(templates, node, compiled);
  return text != nullptr && text->compiled ? &*text->compiled : nullptr;
}

std::optional<CodeHash> hash_compiled(const Templates& templates, NodeIndex node, const gate::Traits& traits,
                                      const Manifest& compiled) {
  const Node& hashed = templates.manifest().project.nodes[node];
  const NodeText& text = templates.text(node);
  const Effects& effects = templates.reach(node).rendering.effects;
  const NodeText* found = find_text(templates, node, compiled);
  // Overrides can take a unit test's model down a branch that the compiled SQL does not show.
  const bool takes_other_branch = hashed.type == ResourceType::UnitTest &&
                                  (text.particulars->has_overrides || effects.has(Effect::AsksIfIncremental));
  if (found == nullptr || text.recipe->hook_time || hashed.type == ResourceType::Seed || takes_other_branch) {
    return std::nullopt;
  }
  std::optional<CodeHash> of_sql = found->compiled_hash;
  if (!of_sql) {
    of_sql = hashed.is_python ? hash_of<CodeHash>(*found->compiled)
                              : hash_without_stamps(*found->compiled, effects, traits.other_times,
                                                    compiled.project.artifact);
  }
  return hashed.type == ResourceType::DataTest
             ? of_sql
             : hash_of<CodeHash>(*of_sql, text.content.value_or(CodeHash{}));
}

}  // namespace ods::dbt
