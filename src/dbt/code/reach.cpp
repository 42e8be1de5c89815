#include "dbt/code/reach.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "dbt/code/jinja_context.hpp"
#include "dbt/read/dbt_version.hpp"
#include "gate/state.hpp"

namespace ods::dbt {
namespace {

constexpr std::string_view kAdapterPackage = "dbt_";

bool is_builtin(std::string_view package, const Artifact& artifact) {
  if (package == artifact.project || !package.starts_with(kAdapterPackage)) return package == "dbt";
  // The others are adapters that more adapters are built on.
  package.remove_prefix(kAdapterPackage.size());
  return package == artifact.adapter ||
         is_one_of(package, std::array{"postgres", "spark", "fabric", "sqlserver", "mysql"});
}

}  // namespace

Hash hash_builtin_macros(const Manifest& manifest) {
  Hash hash = 0;
  for (const MacroText& macro : manifest.macros) {
    if (is_builtin(package_of(macro.unique_id), manifest.project.artifact)) {
      hash += hash_of(macro.unique_id, macro.jinja);
    }
  }
  return hash;
}

void Closure::add(const Closure& more) {
  parts.add(more.parts);
  sources.add(more.sources);
  has_macro |= more.has_macro;
  effects.add(more.effects);
}

void Reach::add(const Reach& more) {
  closures.append_range(more.closures);
  effects.add(more.effects);
}

Reaches::Reaches(const Manifest& manifest, NameSettings settings)
    : settings_(settings),
      root_(manifest.project.artifact.project),
      builtin_hash_(hash_builtin_macros(manifest)) {
  const Artifact& artifact = manifest.project.artifact;
  vocabulary_.has_known_context = !DbtVersion(artifact.dbt_version).is_at_least(1, 13);
  vocabulary_.packages = {"dbt", artifact.project};
  gate::Names adapters{"default", artifact.adapter};
  for (const MacroText& macro : manifest.macros) {
    const std::string_view package = package_of(macro.unique_id);
    const bool is_of_dbt = is_builtin(package, artifact);
    if (!vocabulary_.packages.contains(package)) vocabulary_.packages.emplace(package);
    if (is_of_dbt && package != "dbt") adapters.emplace(package.substr(kAdapterPackage.size()));
    add_macro(macro, is_of_dbt);
  }
  adapters_.assign(adapters.begin(), adapters.end());
}

void Reaches::add_macro(const MacroText& macro, bool is_builtin) {
  const std::string_view name = std::string_view(macro.unique_id).substr(macro.unique_id.rfind('.') + 1);
  const std::string_view package = is_builtin ? "" : package_of(macro.unique_id);
  vocabulary_.macros.emplace(name);
  std::deque<Entry>& entries = macros_[std::string(name)];
  const auto known = std::ranges::find(entries, package, &Entry::package);
  Entry& entry = known != entries.end() ? *known : entries.emplace_back(Entry{package, name});
  if (is_builtin) {
    entry.builtin_jinja.emplace_back(macro.jinja);
  } else {
    entry.own_jinja = macro.jinja;
  }
}

void Reaches::list(Entry& entry) {
  if (entry.part || !entry.own_jinja) return;
  entry.part = static_cast<std::uint32_t>(parts_.size());
  const bool is_of_package = entry.package != root_;
  parts_.push_back({.name = is_of_package ? fmt::format("macro {}.{}", entry.package, entry.name)
                                          : fmt::format("macro {}", entry.name),
                    .is_macro = true,
                    .is_of_package = is_of_package,
                    .hash = hash_text(*entry.own_jinja),
                    .jinja = {*entry.own_jinja}});
}

void Reaches::list_all_macros() {
  for (auto& [name, entries] : macros_) {
    for (Entry& entry : entries) list(entry);
  }
}

Reaches::Entry& Reaches::value(const std::string& name) {
  Entry& entry = values_[name];
  if (entry.part) return entry;
  entry.part = static_cast<std::uint32_t>(parts_.size());
  Part& part = parts_.emplace_back();
  part.name = name;
  if (!name.starts_with(kVar)) return entry;
  if (settings_.vars == nullptr) {
    entry.mentions.emplace().effects.unknown = "a var, and not every dbt_project.yml could be read";
    entry.mentions->effects.add(Effect::RunsStatements);
  } else if (name.ends_with('*')) {
    entry.mentions.emplace();
    for (const auto& [var, values] : *settings_.vars) entry.mentions->values.insert(std::string(kVar) + var);
  } else if (const VarValues* values =
                 gate::find_in(*settings_.vars, std::string_view(name).substr(kVar.size()))) {
    part.hash = values->hash;
    part.texts = &values->texts;
    part.jinja.assign(values->jinja.begin(), values->jinja.end());
  }
  return entry;
}

const Mentions& Reaches::mentions_of(Entry& entry) {
  if (entry.mentions) return *entry.mentions;
  Mentions& all = entry.mentions.emplace();
  for (const std::string_view text : entry.part ? parts_[*entry.part].jinja : entry.builtin_jinja) {
    Mentions more = find_mentions(text, vocabulary_);
    all.macros.merge(more.macros);
    all.dispatched.merge(more.dispatched);
    all.values.merge(more.values);
    all.effects.add(more.effects);
  }
  return all;
}

void Reaches::add_macros(Entries& found, std::string_view name, Found where, std::string_view package,
                         std::string_view caller) {
  const auto entries = macros_.find(name);
  if (entries == macros_.end()) return;
  for (Entry& entry : entries->second) {
    // A manifest from before dbt 1.6 does not say which package is the project.
    if (where == Found::InAnyPackage || root_.empty() ||
        is_one_of(entry.package, std::array{std::string_view(), root_, package, caller})) {
      found.push_back(&entry);
    }
  }
}

Reaches::Entries Reaches::named_by(const Mentions& mentions, std::string_view package, const Entry* caller) {
  Entries found;
  for (const std::string_view name : mentions.macros) {
    const std::size_t dot = name.find('.');
    const std::string_view written_in = caller != nullptr ? caller->package : package;
    add_macros(found, name.substr(dot + 1), Found::AsABareName, package,
               dot == std::string_view::npos ? written_in : name.substr(0, dot));
  }
  const bool is_from_dbt = caller != nullptr && !caller->part;
  for (const std::string& name : mentions.dispatched) {
    for (const std::string& adapter : adapters_) {
      add_macros(found, fmt::format("{}__{}", adapter, name),
                 is_from_dbt && !settings_.has_dispatch_order ? Found::AsABareName : Found::InAnyPackage,
                 package, "");
    }
  }
  for (const std::string& name : mentions.values) {
    // dbt's own macros read only flags and sources that the gate knows of.
    if (!is_from_dbt || !(name.starts_with(kFlag) || name.starts_with(kSource))) {
      found.push_back(&value(name));
    }
  }
  return found;
}

Reaches::Visit& Reaches::visit_of(Entry& entry, Use use, std::string_view package) {
  Visit& visit = visits_[{&entry, use, package}];
  visit.entry = &entry;
  return visit;
}

void Reaches::enter(Visit& visit, Use use, std::string_view package) {
  Entry& entry = *visit.entry;
  list(entry);
  if (entry.part) visit.closure.parts.add(*entry.part);
  if (entry.part && parts_[*entry.part].name.starts_with(kSource)) visit.closure.sources.add(*entry.part);
  visit.closure.has_macro = entry.own_jinja.has_value();
  // A query tag names the run and the thread, and changes no result.
  if (use == Use::Machinery && entry.name.ends_with("set_query_tag")) return;
  const auto known = entry.part || use == Use::Machinery ? std::nullopt : known_effects_of_macro(entry.name);
  if (entry.part || use == Use::Template) visit.closure.effects = known.value_or(mentions_of(entry).effects);
  if (const auto flag = known ? flag_read_by_macro(entry.name) : std::nullopt) {
    visit.next.push_back(&visit_of(value(std::string(kFlag).append(*flag)), use, package));
  }
  if (known) return;
  for (Entry* named : named_by(mentions_of(entry), package, &entry)) {
    visit.next.push_back(&visit_of(*named, use, package));
  }
}

const Closure& Reaches::closure_of(Entry& start, Use use, std::string_view package) {
  const auto finish = [](std::span<Visit* const> calling_one_another) {
    Closure all;
    for (const Visit* visit : calling_one_another) {
      all.add(visit->closure);
      for (const Visit* next : visit->next) all.add(next->closure);
    }
    for (Visit* visit : calling_one_another) visit->closure = all;
  };
  Visit& first = visit_of(start, use, package);
  for_each_component(first, [&](Visit& visit) { enter(visit, use, package); }, finish);
  return first.closure;
}

void Reaches::add_closures(Reach& reach, const Entries& starts, Use use, std::string_view package) {
  for (Entry* start : starts) {
    const Closure& closure = closure_of(*start, use, package);
    reach.effects.add(closure.effects);
    if (!closure.parts.empty()) reach.closures.push_back(&closure);
  }
}

const Reach& Reaches::of_text(std::string_view jinja, std::string_view package) {
  const auto [found, is_new] = reaches_.try_emplace(hash_of(jinja, package));
  if (is_new) {
    const Mentions mentions = find_mentions(jinja, vocabulary_);
    found->second.effects = mentions.effects;
    add_closures(found->second, named_by(mentions, package, nullptr), Use::Template, package);
  }
  return found->second;
}

const Reach& Reaches::of_machinery(const std::string& macro, Found where, std::string_view package) {
  const auto [found, is_new] = reaches_.try_emplace(hash_of(macro, package, where));
  if (is_new) {
    Entries starts;
    add_macros(starts, macro, where, package, "");
    add_closures(found->second, starts, Use::Machinery, package);
  }
  return found->second;
}

const Reach& Reaches::of_everything() {
  const auto [found, is_new] = reaches_.try_emplace(0);
  if (!is_new) return found->second;
  add_closures(found->second, {&value(std::string(kVar) + '*')}, Use::Machinery, root_);
  list_all_macros();
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    if (parts_[part].is_macro) everything_.parts.add(part);
  }
  everything_.has_macro = !everything_.parts.empty();
  found->second.closures.push_back(&everything_);
  return found->second;
}

}  // namespace ods::dbt
