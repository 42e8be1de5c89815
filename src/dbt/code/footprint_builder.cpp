#include "dbt/code/footprint_builder.hpp"

#include <algorithm>
#include <utility>

#include "core/materialization.hpp"
#include "core/text.hpp"
#include "gate/names.hpp"

namespace ods::dbt {

FootprintBuilder::FootprintBuilder(const Templates& templates, const gate::Codebase& code,
                                   AncestorFinder& ancestors, NodeIndex node, const gate::Survey* survey)
    : templates_(templates),
      project_(templates.manifest().project),
      code_(code),
      ancestors_(ancestors),
      survey_(survey),
      node_(code.nodes[node].traits->tested_model.value_or(node)),
      self_(code.nodes[node_].traits->relation) {}

void FootprintBuilder::add_names(const sql::Reading& reading) {
  for (const std::string& name : reading.reads) {
    if (!is_own(name) && !is_declared(name)) reads_.insert(name);
  }
  for (const std::string& name : reading.functions) {
    if (!is_declared(name + std::string(gate::kCall))) functions_.insert(name + std::string(gate::kCall));
  }
  add_writes(reading);
  bodies_.insert_range(reading.bodies);
  moves_search_path_ |= reading.moves_search_path;
}

void FootprintBuilder::add_writes(const sql::Reading& reading) {
  for (const std::string& name : reading.writes) {
    if (!is_own(name)) writes_.insert(name);
  }
  resets_.insert_range(reading.resets);
  clears.insert_range(reading.clears);
}

void FootprintBuilder::add_whole(const sql::Reading& reading) {
  add_names(reading);
  if (footprint.unseen.empty()) footprint.unseen = reading.unseen;
  footprint.clock = std::max(footprint.clock, reading.clock);
  footprint.is_random |= reading.is_random;
  footprint.computes_with_stamp |= reading.computes_with_input_stamp;
}

void FootprintBuilder::add_query(const sql::Reading& reading) {
  add_whole(reading);
  queried_.insert_range(reading.reads);
}

void FootprintBuilder::add_effects(const sql::Reading& reading) {
  add_writes(reading);
  footprint.writes_unseen |= reading.writes_unseen;
  for (const std::string& name : reading.functions) set_off_.insert(name + std::string(gate::kCall));
  for (const std::string& name : reading.writes) set_off_.insert(name + std::string(gate::kTriggers));
  if (reading.has_stamp || reading.is_random) renews.insert_range(reading.writes);
  if (!has_self(reading.writes)) return;
  own_rows.is_changed_by_hooks = true;
  footprint.has_stamp |= reading.has_stamp;
  footprint.stamps.append_range(reading.stamps);
  footprint.draws.add({reading.random_columns, reading.computes_with_random});
}

void FootprintBuilder::add_statement(const sql::Reading& reading, bool precedes_build) {
  const bool writes_self = has_self(reading.writes);
  // The log cuts short the statements that load a seed, and dbt itself refreshes a materialized view.
  const Node& runner = project_.nodes[node_];
  const Storage storage = storage_of(runner);
  const bool is_filled_by_dbt = runner.type == ResourceType::Seed || storage == Storage::MaterializedView ||
                                storage == Storage::SelfRefreshing;
  if (writes_self && !reading.unseen.empty() && is_filled_by_dbt) return;
  const bool is_query_of_template = precedes_build && reading.writes.empty() &&
                                    templates_.reach(node_).rendering.effects.has(Effect::RunsStatements);
  is_query_of_template ? add_query(reading) : add_whole(reading);
  add_effects(reading);
  if (reading.writes_unseen && footprint.unseen.empty()) {
    footprint.unseen = "whatever a procedure that it calls does";
  }
  const auto may_read = [](const std::string& function) { return function != sql::kLogin; };
  footprint.follows_data |= !reading.reads.empty() || std::ranges::any_of(reading.functions, may_read) ||
                            reading.clock != sql::Clock::None || !footprint.unseen.empty();
  const bool reads_self = has_self(reading.reads);
  own_rows.is_copied_first |= precedes_build && reads_self && !writes_self && !reading.writes.empty();
  // Unless the answer shows in the SQL as a lower bound, it may be used for anything.
  own_rows.use.computes_with_them |= is_query_of_template && reads_self && !own_rows.use.reloads_last_rows;
}

std::vector<std::string> FootprintBuilder::reads_back() const {
  std::vector<std::string> names;
  std::ranges::set_intersection(queried_, writes_, std::back_inserter(names));
  return names;
}

bool FootprintBuilder::names_draws(gate::Outside& outside) const {
  const auto draws = [&](const std::string& name) { return outside.named(name).is_volatile; };
  // Each is measured, so that the catalog knows where it leads.
  return std::ranges::count_if(reads_, draws) + std::ranges::count_if(functions_, draws) > 0;
}

void FootprintBuilder::follow_functions() {
  // A node's own function may be gone by the next survey. A project hook's are for others to call.
  if (!code_.nodes[node_].traits->hook) {
    for (const std::string& body : std::exchange(bodies_, {})) add_query(code_.read(body));
  }
  if (survey_ == nullptr || !survey_->traits.lists_triggers) return;
  // `select load_orders()` does what `call load_orders()` does, and a trigger can too.
  for (gate::Names entered; !set_off_.empty();) {
    const std::string called(gate::last_part_of(set_off_.extract(set_off_.begin()).value()));
    if (!entered.insert(called).second) continue;
    for (const auto& [name, function] : survey_->functions) {
      if (function.is_type || std::string(gate::last_part_of(name)).append(gate::kCall) != called) continue;
      footprint.writes_unseen |= function.is_opaque;
      for (const std::string& body : function.bodies) add_effects(code_.read(body, {.self = self_}));
    }
  }
}

void FootprintBuilder::add_triggers() {
  for (const std::string& name : writes_) {
    if (!name.ends_with(gate::kCall)) functions_.insert(name + std::string(gate::kTriggers));
  }
  if (storage_of(project_.nodes[node_]) == Storage::Accumulating) {
    functions_.insert(self_ + std::string(gate::kTriggers));
  }
}

gate::Footprint FootprintBuilder::finish() && {
  const auto lacks_database = [](const std::string& name) { return std::ranges::count(name, '.') < 2; };
  if (moves_search_path_ && footprint.unseen.empty() &&
      (std::ranges::any_of(reads_, lacks_database) || std::ranges::any_of(functions_, lacks_database))) {
    footprint.unseen = "whatever its own search path leads to";
  }
  if (survey_ != nullptr && survey_->traits.lists_triggers) add_triggers();
  // What it writes to is compared with how it left it, and what is not rendered cannot be named.
  const auto keep = [&](gate::Names& names, std::vector<std::string>& list) {
    for (const std::string& name : names) {
      if (!name.contains(sql::kUnrendered) && (&names == &writes_ || !writes_.contains(name))) {
        list.push_back(name);
      }
    }
  };
  keep(reads_, footprint.reads);
  keep(functions_, footprint.functions);
  keep(writes_, footprint.writes);
  std::ranges::set_intersection(footprint.writes, resets_, std::back_inserter(footprint.resets));
  return std::move(footprint);
}

bool FootprintBuilder::is_self(std::string_view name) const { return gate::names_relation(name, self_); }
bool FootprintBuilder::has_self(std::span<const std::string> names) const {
  return std::ranges::any_of(names, [&](const std::string& name) { return is_self(name); });
}
bool FootprintBuilder::is_own(std::string_view name) const {
  return is_self(name) || name.contains("__dbt_");
}

bool FootprintBuilder::is_declared(std::string_view name) {
  const auto is_named = [&](NodeIndex parent) {
    const std::string& relation = code_.nodes[parent].traits->relation;
    // A source that SQL has read, yet that the catalog does not list, is hidden and not absent.
    const bool is_hidden = survey_ != nullptr && project_.nodes[parent].type == ResourceType::Source &&
                           !survey_->relations.contains(relation);
    return gate::names_relation(name, relation) && !is_hidden;
  };
  if (std::ranges::any_of(project_.nodes[node_].parents, is_named)) return true;
  if (!inlined_) inlined_ = ancestors_.named_parents(node_);
  return std::ranges::any_of(*inlined_, is_named);
}

}  // namespace ods::dbt
