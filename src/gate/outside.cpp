#include "gate/outside.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "gate/names.hpp"

// Views and functions lead to others. None is entered twice at once, which bounds the depth.
// NOLINTBEGIN(misc-no-recursion)

namespace ods::gate {
namespace {

constexpr CodeHash kMissing{1};

std::string describe_columns(const ByName<std::string>& before, const ByName<std::string>& after) {
  std::vector<std::string> changes;
  for (const auto& [name, type] : after) {
    const std::string* was = find_in(before, name);
    if (was == nullptr || *was != type) {
      changes.push_back(was == nullptr ? name + " added" : fmt::format("{} is now {}", name, type));
    }
  }
  for (const auto& [name, type] : before) {
    if (!after.contains(name)) changes.push_back(name + " dropped");
  }
  return list_some(std::vector<std::string_view>(changes.begin(), changes.end()), 4);
}

/// No key holds these fields of the target, as they matter only to SQL that asks for them.
Input login_of(const Catalog* catalog) {
  Input login;
  if (catalog == nullptr || !catalog->survey().target) return login;
  for (const std::string_view field : {"user", "warehouse"}) {
    if (const Hash* value = find_in(catalog->survey().target->fields, field)) mix(login.version.code, *value);
  }
  return login;
}

}  // namespace

Outside::Outside(Catalog* catalog, const Evidence& evidence, const Codebase& code,
                 const Environment& recorded, const Moment& moment, const Changing& changing)
    : catalog_(catalog),
      evidence_(evidence),
      code_(code),
      recorded_(recorded),
      moment_(moment),
      changing_(changing),
      login_(login_of(catalog)) {
  // With no limit on its age it was taken just now, whatever the clocks say.
  if (catalog != nullptr && moment.max_evidence_age < kLongestDuration) {
    doubt_about_survey_ = doubt_about(catalog->survey().taken_at, recorded.last_run_at, moment);
  }
}

const Input& Outside::relation(std::string_view name) {
  const auto [found, is_new] = relations_.try_emplace(std::string(name));
  auto& [key, input] = *found;
  if (!is_new && partial_.erase(key) == 0) {
    // A function that leads back to itself finds an empty input, as the first call reads all that it would.
    const auto open = std::ranges::find(open_, key);
    if (open != open_.end()) {
      ring_start_ = std::min(ring_start_, static_cast<std::size_t>(open - open_.begin()));
    }
    return input;
  }
  if (catalog_ == nullptr) {
    input = in_doubt(Reason::UndeclaredTable, key, " without a survey; declare it as a source");
  } else {
    input = Input();
    open_.emplace_back(key);
    input = key.ends_with(kCall) ? measure_function(key) : measure(key);
    close();
    if (doubt_about_survey_) {
      input.version.data.reset();
      input.doubt = Decision(Action::Build, *doubt_about_survey_, key);
    }
  }
  const bool is_outside = catalog_ == nullptr || !catalog_->is_built_here(key);
  if (changing_.relations.contains(key) || (changing_.all_outside && is_outside)) {
    input.version.data.reset();
    input.data_change = {key, kThisRun};
    if (!is_outside) input.replaced = key;
  }
  return input;
}

void Outside::close() {
  const std::string_view closed = open_.back();
  open_.pop_back();
  if (ring_start_ < open_.size()) in_ring_.emplace(closed);
  if (ring_start_ != open_.size()) return;
  ring_start_ = kNoRing;
  partial_.merge(in_ring_);
}

const Input& Outside::named(std::string_view name, std::string_view home) {
  if (name.ends_with(kCall) && name.substr(0, name.size() - kCall.size()) == sql::kLogin) return login_;
  if (catalog_ == nullptr) return relation(name);
  const std::string written = fmt::format("{} {}", home, name);
  if (const Input* known = find_in(by_written_name_, written);
      known != nullptr && partial_.erase(written) == 0) {
    return *known;
  }

  const auto measure_all = [this](const std::vector<std::string>& names) {
    std::vector<NamedInput> measured;
    for (const std::string& full_name : names) {
      const Input& input = relation(full_name);
      measured.push_back({relations_.find(full_name)->first, &input});
    }
    return measured;
  };
  const auto exists = [](const NamedInput& found) { return found.input->exists; };
  std::vector<NamedInput> candidates = measure_all(catalog_->candidates(name, home));
  // Measured in any case, so that one survey will do.
  const std::vector<NamedInput> chained = measure_all(catalog_->chained_candidates(name, home));
  if (std::ranges::none_of(candidates, exists) && std::ranges::any_of(chained, exists)) candidates = chained;
  auto& [key, input] = *by_written_name_.insert_or_assign(written, combine(candidates)).first;
  if (ring_start_ != kNoRing) in_ring_.insert(written);
  if (std::ranges::any_of(candidates, exists)) return input;
  // A function that is not listed came with the warehouse.
  if (!name.ends_with(kCall) || !catalog_->survey().traits.lists_functions) {
    input = in_doubt(Reason::UndeclaredTable, std::string_view(key).substr(home.size() + 1),
                     ": the catalog does not list it");
  }
  return input;
}

Input Outside::unseen(std::string_view name) {
  // Asks for all that it led to last time, so that one survey will do.
  if (const InputState* known = catalog_->last_known(name)) {
    for (const std::string& read : known->reads) named(read, qualifier_of(name));
    if (known->needs_rows_read) catalog_->contents(name);
  }
  const std::string* error = catalog_->failure(name);
  return in_doubt(Reason::WarehouseUnseen, name, error != nullptr ? *error : "the survey did not cover it");
}

Input Outside::measure(std::string_view name) {
  const auto version = catalog_->version(name);
  if (!catalog_->is_listed(name) || catalog_->failure(name) != nullptr) return unseen(name);
  const Observation* seen = find_in(catalog_->survey().relations, name);
  if (seen == nullptr) {
    catalog_->note_version(name, DataHash{});
    return {.version = {kMissing, DataHash{}},
            .exists = false,
            .code_change = {name, catalog_->note(name).changed_at, "it no longer exists"}};
  }

  Input input;
  if (seen->kind == RelationKind::View) {
    input = measure_view(name, *seen);
  } else if (version) {
    input = {.version = {CodeHash{}, version}, .data_change = {name, catalog_->note(name).changed_at}};
  } else {
    input = in_doubt(Reason::UndeclaredTable, name, " here; declare it as a source with a loaded_at_field");
  }
  if (seen->has_access_policy) input.weakly_measured = name;
  note_columns(input, name, *seen);
  return input;
}

void Outside::note_columns(Input& input, std::string_view name, const Observation& seen) {
  mix(input.version.code, hash_columns(seen));
  if (catalog_->is_built_here(name)) return;
  ByName<std::string> columns;
  for (const Column& column : seen.columns) columns[column.name] = column.type;
  InputState& state = catalog_->note(name);
  if (state.columns != columns) {
    state.changed_columns = state.columns.empty() ? "" : describe_columns(state.columns, columns);
    state.changed_at = catalog_->survey().taken_at;
    state.columns = std::move(columns);
  }
  if (input.code_change.at <= state.changed_at) {
    input.code_change = {name, state.changed_at, state.changed_columns};
  }
}

Input Outside::measure_view(std::string_view name, const Observation& view) {
  Input input = view.definition.empty()
                    ? in_doubt(Reason::UndeclaredTable, name, ": its definition is hidden")
                    : follow(name, std::span(&view.definition, 1));
  // Its readers are built on its own columns. Any other change under it is only new data.
  if (input.version.code) mix(input.version.data, *input.version.code, view.definition);
  input.version.code = CodeHash{};
  input.code_change = {};
  input.replaced = {};

  // Reading a view that draws from a sequence would write.
  const bool must_be_read = input.doubt && input.doubt->reason == Reason::UndeclaredTable &&
                            !to_lower(view.definition).contains("nextval");
  catalog_->note(name).needs_rows_read = must_be_read;
  if (const auto contents = must_be_read ? catalog_->contents(name) : std::nullopt) {
    input = {.version = {CodeHash{}, contents}};
  }
  const DataHash own =
      must_be_read ? input.version.data.value_or(DataHash{}) : hash_of<DataHash>(view.definition);
  catalog_->note_version(name, own);
  const Instant changed_at = catalog_->note(name).changed_at;
  if (changed_at > input.data_change.at) input.data_change = {name, changed_at};
  return input;
}

Input Outside::measure_function(std::string_view name) {
  const std::string_view plain = name.substr(0, name.size() - kCall.size());
  const Survey& survey = catalog_->survey();
  const bool came_unasked =
      survey.traits.lists_all_functions && !survey.schemas.empty() && catalog_->failure(plain) == nullptr;
  if (!catalog_->is_listed(plain) && !came_unasked) return unseen(name);
  const Function* function = find_in(survey.functions, plain);
  if (function == nullptr) {
    const Observation* as_type = find_in(survey.relations, plain);
    if (as_type == nullptr) return {.version = {kMissing, DataHash{}}, .exists = false};
    return {.version = {hash_columns(*as_type), DataHash{}}};
  }

  Input input = function->is_opaque ? in_doubt(Reason::UndeclaredTable, name, ": its body is not SQL")
                                    : follow(name, function->bodies);
  mix(input.version.code, function->definition);
  catalog_->note_version(name, hash_of<DataHash>(function->definition));
  const Instant changed_at = catalog_->note(name).changed_at;
  if (changed_at > input.code_change.at) input.code_change = {name, changed_at};
  return input;
}

Input Outside::follow(std::string_view name, std::span<const std::string> definitions) {
  Names reads;
  sql::Clock clock = sql::Clock::None;
  bool is_volatile = false;
  for (const std::string& definition : definitions) {
    const sql::Reading reading = code_.read(definition);
    if (!reading.unseen.empty() || reading.reads_catalog) {
      return in_doubt(Reason::UndeclaredTable, name,
                      ": it reads " + (reading.reads_catalog ? "the catalog" : reading.unseen));
    }
    reads.insert_range(reading.reads);
    for (const std::string& function : reading.functions) reads.insert(function + std::string(kCall));
    // Nothing shows what its readers do with such a stamp.
    clock = std::max(clock, reading.has_stamp ? sql::Clock::Instant : reading.clock);
    is_volatile |= reading.is_random;
  }
  catalog_->note(name).reads.assign(reads.begin(), reads.end());

  std::vector<NamedInput> inputs;
  for (const std::string& read : reads) inputs.push_back({read, &named(read, qualifier_of(name))});
  Input input = combine(inputs);
  input.read_clock(clock, name);
  input.is_volatile |= is_volatile;
  return input;
}

}  // namespace ods::gate

// NOLINTEND(misc-no-recursion)
