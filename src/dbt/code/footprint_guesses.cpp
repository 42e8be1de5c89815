// The part of `Footprints` that goes by the text of templates, for SQL that has not been rendered.

#include <algorithm>

#include "core/text.hpp"
#include "dbt/code/footprints.hpp"
#include "dbt/code/jinja_lexer.hpp"
#include "dbt/code/skeleton.hpp"

namespace ods::dbt {
namespace {

/// Whether Jinja's own strings hold one of these names, as a macro's argument does.
bool hands_on_any(std::string_view jinja, std::span<const std::string> columns) {
  return std::ranges::any_of(lex_jinja(jinja).tokens, [&](const JinjaToken& token) {
    const auto is_held = [&](const std::string& column) { return to_lower(token.text).contains(column); };
    return token.kind == JinjaToken::Kind::String && std::ranges::any_of(columns, is_held);
  });
}

}  // namespace

std::vector<sql::Reading> Footprints::guess(std::string_view jinja, std::string_view self) const {
  const Skeleton skeleton = skeleton_of(jinja, self);
  std::vector readings{code_.read(skeleton.sql)};
  for (const std::string& text : skeleton.strings) readings.push_back(code_.read(text));
  std::erase_if(readings, [](const sql::Reading& reading) {
    return reading.reads.empty() && reading.writes.empty() && reading.functions.empty() &&
           reading.clock == sql::Clock::None;
  });
  return readings;
}

void Footprints::add_guesses(FootprintBuilder& builder, NodeIndex node, const Reach& reach,
                             std::span<const std::string> texts) {
  const auto add = [&](const sql::Reading& reading) {
    builder.add_names(reading);
    builder.footprint.clock = std::max(builder.footprint.clock, reading.clock);
  };
  for (const std::string& text : texts) {
    std::ranges::for_each(guess(text, templates_.text(node).relation_name), add);
  }
  gate::Ingredients parts;
  for (const Closure* closure : reach.closures) parts.add(closure->parts);
  for (const auto [begin, end] : parts.ranges()) {
    for (; parts_read_ < end; ++parts_read_) {
      for (const std::string_view jinja : templates_.reaches().parts()[parts_read_].jinja) {
        for (sql::Reading& reading : guess(jinja, "")) {
          macro_readings_.emplace(parts_read_, std::move(reading));
        }
      }
    }
    std::for_each(macro_readings_.lower_bound(begin), macro_readings_.lower_bound(end),
                  [&](const auto& read) { add(read.second); });
  }
}

gate::Footprint Footprints::foresee(NodeIndex node, const VolatileColumns& above) {
  const NodeText& text = templates_.text(node);
  FootprintBuilder builder(templates_, code_, ancestors_, node, nullptr);
  if (text.compiled) builder.add_names(code_.read(*text.compiled));
  add_guesses(builder, node, templates_.reach(node).rendering, std::span(&text.recipe->jinja, 1));
  add_guesses(builder, node, templates_.reach(node).hooks, text.recipe->hooks);
  // An ephemeral parent's SQL becomes part of this node's.
  for (const NodeIndex parent : ancestors_.inlined_parents(node)) {
    add_guesses(builder, node, templates_.reach(parent).rendering,
                std::span(&templates_.text(parent).recipe->jinja, 1));
  }
  builder.follow_functions();
  if (above != VolatileColumns()) guess_volatile_uses(builder, node, above);
  return std::move(builder).finish();
}

void Footprints::guess_volatile_uses(FootprintBuilder& builder, NodeIndex node,
                                     const VolatileColumns& above) {
  const Node& guessed = project_.nodes[node];
  const NodeText& text = templates_.text(node);
  gate::Footprint& footprint = builder.footprint;
  const sql::Setting setting{.self = code_.nodes[node].traits->relation,
                             .input_stamps = above.stamps,
                             .input_draws = above.draws.columns};
  const auto add = [&](std::string_view jinja) {
    const sql::Reading reading = code_.read(skeleton_of(jinja, text.relation_name).sql, setting);
    footprint.computes_with_stamp |= reading.computes_with_input_stamp || hands_on_any(jinja, above.stamps);
    footprint.stamps.append_range(reading.stamps);
    footprint.draws.add({reading.random_columns, reading.computes_with_random});
    return reading.self_use;
  };
  builder.own_rows.use = add(text.recipe->jinja);
  std::ranges::for_each(text.recipe->hooks, add);
  std::ranges::for_each(text.recipe->fragments, add);
  for (const NodeIndex parent : ancestors_.inlined_parents(node)) add(templates_.text(parent).recipe->jinja);
  gate::Ingredients parts;
  for (const Closure* closure : templates_.reach(node).rendering.closures) parts.add(closure->parts);
  const auto is_named_in = [&](std::string_view within) {
    return std::ranges::any_of(
        above.stamps, [lower = to_lower(within)](const std::string& stamp) { return lower.contains(stamp); });
  };
  for (const auto [begin, end] : parts.ranges()) {
    for (std::uint32_t part = begin; part < end; ++part) {
      for (const std::string_view jinja : templates_.reaches().parts()[part].jinja) {
        if (is_named_in(jinja)) add(jinja);
      }
    }
  }
  // A generic test's name holds its arguments.
  footprint.computes_with_stamp |= guessed.type == ResourceType::DataTest && is_named_in(guessed.unique_id);
  judge_draws(builder, guessed, *text.recipe, above.draws);
  judge_stamps(builder, guessed, text, above);
}

}  // namespace ods::dbt
