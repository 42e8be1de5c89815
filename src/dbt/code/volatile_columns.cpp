#include "dbt/code/volatile_columns.hpp"

#include <algorithm>
#include <utility>

#include "core/materialization.hpp"
#include "core/sorted.hpp"
#include "core/text.hpp"
#include "gate/lineage.hpp"

namespace ods::dbt {
namespace {

bool has_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word_char(text[at - 1])) && (end == text.size() || !is_word_char(text[end]))) {
      return true;
    }
  }
  return false;
}

/// Whether rows may be matched on one of these columns.
bool has_key(const Recipe& recipe, std::span<const std::string> columns) {
  return std::ranges::any_of(columns, [&](const std::string& column) {
    return !recipe.matched_on || has_word(*recipe.matched_on, column);
  });
}

}  // namespace

void VolatileColumns::add(const VolatileColumns& more) {
  stamps.append_range(more.stamps);
  sort_without_repeats(stamps);
  has_hidden_stamps |= more.has_hidden_stamps;
  draws.add(more.draws);
}

VolatileColumns VolatileColumns::hidden() const {
  return {.has_hidden_stamps = has_hidden_stamps || !stamps.empty(),
          .draws = {.are_computed_with = !draws.empty(), .has_kept = draws.has_kept}};
}

void judge_stamps(FootprintBuilder& builder, const Node& node, const NodeText& text,
                  const VolatileColumns& above) {
  gate::Footprint& footprint = builder.footprint;
  const Recipe& recipe = *text.recipe;
  const bool keeps_stamps =
      !recipe.matched_on || (appends(node, text) && !builder.own_rows.use.skips_loaded_rows);
  if (footprint.has_stamp && (keeps_stamps || has_key(recipe, footprint.stamps))) {
    footprint.clock = sql::Clock::Instant;
  }
  const bool has_input_stamps = !above.stamps.empty() && builder.may_pass_stamps && !node.is_test();
  if (has_input_stamps) footprint.stamps.append_range(above.stamps);
  footprint.computes_with_stamp |=
      above.has_hidden_stamps || (has_input_stamps && (keeps_stamps || has_key(recipe, footprint.stamps)));
  sort_without_repeats(footprint.stamps);
}

void judge_draws(FootprintBuilder& builder, const Node& node, const Recipe& recipe,
                 const gate::Draws& above) {
  gate::Footprint& footprint = builder.footprint;
  gate::Draws& draws = footprint.draws;
  const bool may_match_kept = draws.are_computed_with && above.has_kept;
  draws.add({{}, above.are_computed_with, above.has_kept});

  const bool accumulates = storage_of(node) == Storage::Accumulating && !recipe.batch;
  const bool offers_rows_again = builder.own_rows.use.offers_rows_again();
  builder.own_rows.has_random_key =
      accumulates && offers_rows_again && (draws.are_computed_with || has_key(recipe, draws.columns));
  footprint.keys_on_draws = (builder.own_rows.has_random_key || may_match_kept) && !above.empty();
  // A row that is loaded only once keeps its values.
  if (node.type == ResourceType::Snapshot || (accumulates && !offers_rows_again)) {
    draws = {.has_kept = draws.has_kept || !draws.empty()};
  }
  if (node.is_test()) draws = {};
}

void trace_volatile_columns(const gate::Facts& facts, const gate::Environment& recorded,
                            std::span<const NodeIndex> parents_first, const FootprintGiven& footprint_given) {
  const gate::Changing nothing;
  gate::Catalog catalog(facts, recorded);
  gate::Outside outside(facts.evidence.survey ? &catalog : nullptr, facts.evidence, facts.code, recorded,
                        facts.moment, nothing);
  gate::Suppliers suppliers(facts, catalog);
  struct Trace {
    std::optional<VolatileColumns> given;  ///< It only grows, so a ring of names comes to rest.
    VolatileColumns passed;
    const gate::Footprint* footprint = nullptr;
  };
  std::vector<Trace> traces(facts.project.nodes.size());
  const auto gather = [&](NodeIndex index) {
    const Node& node = facts.project.nodes[index];
    const gate::Code& code = facts.code.nodes[index];
    VolatileColumns above = traces[index].given.value_or(VolatileColumns());
    if (!traces[index].given && node.type == ResourceType::Source) {
      above.draws.are_computed_with = outside.source(node, code).is_volatile;
    }
    for (const NodeIndex parent : node.parents) above.add(traces[parent].passed);
    for (const auto [supplier, is_direct] : suppliers.of(index, traces[index].footprint)) {
      above.add(is_direct ? traces[supplier].passed : traces[supplier].passed.hidden());
    }
    return code.traits->tested_model ? VolatileColumns{.draws = above.draws} : above;
  };
  for (bool has_moved = true; std::exchange(has_moved, false);) {
    for (const NodeIndex node : parents_first) {
      Trace& trace = traces[node];
      VolatileColumns above = gather(node);
      if (above == trace.given) continue;
      trace.footprint = footprint_given(node, above, outside);
      if (trace.footprint != nullptr) suppliers.note_writes(node, *trace.footprint);
      trace.passed = trace.footprint != nullptr
                         ? VolatileColumns{.stamps = trace.footprint->stamps, .draws = trace.footprint->draws}
                         : above;
      has_moved = true;
      trace.given = std::move(above);
    }
  }
}

}  // namespace ods::dbt
