#include "store/state_json.hpp"

#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "io/json_stream.hpp"
#include "store/environment_json.hpp"
#include "store/node_json.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

constexpr std::string_view kEnvironments = "environments";
constexpr const char* kNoHead = "it has no state `schema_version` and `project`";

/// What a stretch of a state file holds.
struct Stretch {
  struct Environment {
    gate::Environment read;
    /// Its members that are not objects, with their JSON text.
    std::vector<std::pair<std::string, std::string>> members;
    /// The names of its members that are objects, and an empty name for each time that it was opened.
    std::multiset<std::string, std::less<>> sections;
  };

  double version = 0;
  std::optional<std::string> project;
  int environment_lists = 0;
  gate::ByName<Environment> environments;
  /// The first fault. It waits, as the cause to give may be a newer version.
  std::string problem;
};

/// A file that ods wrote is in order, so each item belongs at the end.
template <class Map>
void move_to_end(Map& all, Map& more) {
  while (!more.empty()) all.insert(all.end(), more.extract(more.begin()));
}

class StateBatch final : public json::Batch {
 public:
  StateBatch(Stretch& whole, std::optional<std::string_view> only) : whole_(whole), only_(only) {}

  void section(const json::Position& inside) override {
    if (inside.outer.empty()) {
      const bool is_scalar = inside.section == "schema_version" || inside.section == "project";
      if (is_scalar && inside.place != json::Place::InRoot) part_.problem = kNoHead;
      part_.environment_lists +=
          inside.section == kEnvironments && inside.place == json::Place::InObjectSection ? 1 : 0;
    } else if (inside.outer.front() == kEnvironments && inside.outer.size() == 1) {
      part_.environments[inside.section].sections.emplace();
    } else if (inside.outer.front() == kEnvironments) {
      part_.environments[inside.outer[1]].sections.insert(inside.section);
    }
  }

  void entry(const json::Entry& entry) override try {
    if (entry.outer.empty()) {
      if (entry.section == "schema_version") part_.version = entry.value.number().value_or(0);
      if (entry.section == "project" && entry.value.is_string()) part_.project = entry.value.string();
      if (entry.section == kEnvironments) throw_malformed(kEnvironments);
    } else if (entry.outer.front() == kEnvironments && entry.outer.size() == 1) {
      part_.environments[std::string(entry.section)].members.emplace_back(entry.key, entry.value.raw());
    } else if (entry.outer.front() == kEnvironments && only_.value_or(entry.outer[1]) == entry.outer[1]) {
      add_item(part_.environments[entry.outer[1]].read, entry);
    }
  } catch (const Error& error) {
    if (part_.problem.empty()) part_.problem = error.what();
  }

  void commit() override {
    whole_.version = std::max(whole_.version, part_.version);
    if (part_.project) whole_.project = part_.project;
    whole_.environment_lists += part_.environment_lists;
    if (whole_.problem.empty()) whole_.problem = part_.problem;
    for (auto& [name, more] : part_.environments) {
      Stretch::Environment& all = whole_.environments[name];
      move_to_end(all.read.nodes, more.read.nodes);
      move_to_end(all.read.inputs, more.read.inputs);
      move_to_end(all.read.ingredients, more.read.ingredients);
      all.members.append_range(more.members);
      all.sections.merge(more.sections);
    }
  }

  void clear() override { part_ = {}; }

 private:
  void add_item(gate::Environment& environment, const json::Entry& entry) {
    if (entry.section == "nodes") {
      environment.nodes.emplace_hint(environment.nodes.end(), entry.key, read_node(entry.value, sharer_));
    } else if (entry.section == "inputs" || entry.section == "sources") {  // The second is version 1's name.
      environment.inputs.emplace_hint(environment.inputs.end(), entry.key, read_input(entry.value));
    } else if (entry.section == "ingredients") {
      environment.ingredients.emplace(entry.key, read_ingredient(entry.value));
    }
  }

  Stretch& whole_;
  std::optional<std::string_view> only_;
  Stretch part_;
  gate::BuildSharer sharer_;
};

bool looks_like_node(std::string_view text) {
  if (!text.starts_with('"')) return false;
  text.remove_prefix(1);
  take_while(text, [](char c) { return c != '"'; });
  return text.starts_with(R"(": {"attempt")");
}

gate::Environment finish_environment(Stretch::Environment found, bool is_version_1) {
  for (const std::string_view section : {is_version_1 ? "sources" : "inputs", "nodes"}) {
    if (!found.sections.contains(section)) throw_malformed(section);
  }
  if (found.sections.contains(is_version_1 ? "inputs" : "sources")) throw_malformed("inputs");
  for (const std::string& section : found.sections) {
    if (found.sections.count(section) > 1) {
      throw Error(
          fmt::format("it has {} twice", section.empty() ? "an environment" : fmt::format("`{}`", section)));
    }
    found.members.emplace_back(section, "{}");
  }
  json::Document document;
  io::Buffer text;
  for (const auto& [key, value] : found.members) {
    text.assign(value);
    // Version 1 hashed other fields of the target.
    if (!is_version_1 || key != "warehouse") read_member(found.read, key, document.parse(text));
  }
  return std::move(found.read);
}

[[noreturn]] void throw_unreadable(const Stretch& found, std::string_view file, std::string_view problem) {
  if (found.version > kStateVersion) {
    throw UnreadableState(
        fmt::format("{} has state version {}, from a newer ods; this one reads up to version {}. Upgrade ods",
                    file, found.version, kStateVersion));
  }
  throw UnreadableState(fmt::format(
      "{} is corrupt, or not an ods state file: {}. Restore it, or move it away to build everything again",
      file, problem));
}

}  // namespace

gate::State read_state(const io::File& file, std::optional<std::string_view> only) {
  Stretch found;
  try {
    json::stream_entries(file, {.guess = {looks_like_node, '\n'}, .section_depth = 3},
                         [&] { return std::make_unique<StateBatch>(found, only); });
  } catch (const json::BrokenFile& error) {
    throw_unreadable(found, file.name(), fmt::format("it {}", error.what()));
  }
  try {
    if ((found.version != 1 && found.version != kStateVersion) || !found.project) {
      throw Error(kNoHead);
    }
    if (found.environment_lists != 1) throw_malformed(kEnvironments);
    if (!found.problem.empty()) throw Error(found.problem);
    gate::State state{*found.project, {}};
    for (auto& [name, environment] : found.environments) {
      state.environments[name] = finish_environment(std::move(environment), found.version == 1);
    }
    return state;
  } catch (const Error& error) {
    throw_unreadable(found, file.name(), error.what());
  }
}

void write_state(const gate::State& state, const json::Sink& sink) {
  std::size_t written = 0;
  const json::Sink within_limit = [&](std::string_view text) {
    written += text.size();
    if (written <= kMostStateMegabytes << 20U) return sink(text);
    throw Error(
        fmt::format("the state would be larger than the limit of {} MB. Remove some of its environments, "
                    "or give each a state file of its own",
                    kMostStateMegabytes));
  };
  json::Writer out(4);
  out.drain_to(within_limit);
  out.begin_object()
      .member("schema_version", kStateVersion)
      .member("project", state.project)
      .key(kEnvironments)
      .begin_object();
  for (const auto& [name, environment] : state.environments) write_environment(out.key(name), environment);
  within_limit(std::move(out.end_object().end_object()).take());
}

std::string format_state(const gate::State& state) {
  std::string whole;
  write_state(state, [&](std::string_view text) { whole += text; });
  return whole;
}

}  // namespace ods::store
