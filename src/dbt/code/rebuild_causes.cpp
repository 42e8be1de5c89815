#include "dbt/code/rebuild_causes.hpp"

#include <algorithm>

#include "core/graph.hpp"
#include "core/sorted.hpp"
#include "core/text.hpp"
#include "dbt/code/settling.hpp"
#include "dbt/code/skeleton.hpp"
#include "dbt/code/templates.hpp"

namespace ods::dbt {
namespace {

using Cause = RebuildCause::Kind;

class CauseFinder {
 public:
  explicit CauseFinder(const Manifest& manifest)
      : manifest_(manifest),
        templates_(manifest, {.vars = &no_vars_, .has_dispatch_order = false}),
        dialect_(sql::dialect_of(manifest.project.artifact.adapter)),
        stamps_(manifest.texts.size()),
        has_own_stamp_(stamps_.size()),
        stamp_readers_(stamps_.size()) {}

  std::vector<RebuildCause> find(io::Threads threads) && {
    // Few models have a stamp above them, so the rest need not wait for their parents.
    std::vector<sql::Reading> readings(manifest_.texts.size());
    io::for_each_number(threads, readings.size(), [&](std::size_t index) {
      const Node& node = manifest_.project.nodes[index];
      if (node.has_policy() && !node.is_python) {
        readings[index] = reading_of(static_cast<NodeIndex>(index), {});
      }
    });
    for (const NodeIndex index : templates_.order()) {
      const Node& node = manifest_.project.nodes[index];
      const std::string& relation = templates_.text(index).relation_name;
      if (node.type == ResourceType::Source && !relation.empty() && sql::plain_name(relation).empty()) {
        add(index, Cause::FileSource);
      } else if (node.has_policy() && node.is_python) {
        add(index, Cause::Python);
      } else if (node.has_policy() && !node.is_external) {
        read_jinja(index);
        read_sql(index, std::move(readings[index]));
      }
    }
    find_read_stamps();
    std::ranges::stable_sort(causes_, {}, &RebuildCause::node);
    return std::move(causes_);
  }

 private:
  void add(NodeIndex node, Cause kind, std::string what = {}) {
    causes_.push_back({node, kind, std::move(what)});
  }

  void note_stamp_reader(NodeIndex below, NodeIndex reader) {
    for (const NodeIndex parent : manifest_.project.nodes[below].parents) stamp_readers_[parent] = reader;
  }

  /// It is the model that makes a stamp which the gate builds, once anything below computes with one.
  void find_read_stamps() {
    for (const NodeIndex index : children_first(manifest_.project)) {
      const auto reader = stamp_readers_[index];
      if (!reader) continue;
      if (has_own_stamp_[index]) add(index, Cause::Stamp, std::string(manifest_.project.label(*reader)));
      note_stamp_reader(index, *reader);
    }
  }

  void read_jinja(NodeIndex index) {
    const NodeReach& reach = templates_.reach(index);
    const Effects& own = reach.rendering.effects;
    const bool can_render = !own.has(Effect::RunsStatements) && !own.has(Effect::ReadsCommand);
    if (!own.unknown.empty() && !can_render) add(index, Cause::DynamicTemplate, own.unknown);
    Effects around = reach.hooks.effects;
    around.add(reach.machinery.effects);
    if (!around.unknown.empty()) add(index, Cause::DynamicHook, around.unknown);
    const Node& node = manifest_.project.nodes[index];
    if (own.whole_clock() == sql::Clock::Instant && !node.policy.compare_unrendered_code) {
      add(index, Cause::Clock, "Jinja");
    }
    const NodeText& text = templates_.text(index);
    if (appends(node, text) && !own.has(Effect::AsksIfIncremental) && !text.recipe->jinja.contains("this") &&
        text.recipe->hooks.empty() && to_lower(text.recipe->jinja).contains("select")) {
      add(index, Cause::Appends);
    }
  }

  [[nodiscard]] sql::Reading reading_of(NodeIndex index, std::span<const std::string> stamps) const {
    const NodeText& text = templates_.text(index);
    const std::string guessed =
        text.compiled ? "" : skeleton_of(text.recipe->jinja, text.relation_name, ClockMacros::Guessed).sql;
    return sql::read(text.compiled ? *text.compiled : guessed, dialect_, {.input_stamps = stamps});
  }

  /// `reading` was made as if no stamp came from above.
  void read_sql(NodeIndex index, sql::Reading reading) {
    const Node& node = manifest_.project.nodes[index];
    const NodeText& text = templates_.text(index);
    std::vector<std::string>& stamps = stamps_[index];
    for (const NodeIndex parent : node.parents) {
      stamps.append_range(stamps_[parent]);
    }
    sort_without_repeats(stamps);

    if (!stamps.empty()) reading = reading_of(index, stamps);
    // A template's branches, one after the other, need not be SQL.
    if (!text.compiled && reading.unseen.starts_with("SQL that")) return;
    if (reading.clock == sql::Clock::Instant) add(index, Cause::Clock, "SQL");
    has_own_stamp_[index] = reading.has_stamp;
    if (reading.computes_with_input_stamp && text.compiled) note_stamp_reader(index, index);
    const bool reads_file_source = std::ranges::any_of(node.parents, [&](NodeIndex parent) {
      return manifest_.project.nodes[parent].type == ResourceType::Source &&
             sql::plain_name(templates_.text(parent).relation_name).empty();
    });
    const bool is_sure = text.compiled || !reading.unseen.contains(sql::kUnrendered);
    if (!reading.unseen.empty() && is_sure && !reads_file_source) {
      add(index, Cause::UnseenInput, reading.unseen);
    }
    if (reading.unseen.empty() && reading.reads_catalog) add(index, Cause::UnseenInput, "the catalog");
    if (text.compiled && !reading.passes_input_stamps) stamps.clear();
    stamps.append_range(reading.stamps);
  }

  const Manifest& manifest_;
  Vars no_vars_;
  Templates templates_;
  const sql::Dialect& dialect_;
  std::vector<std::vector<std::string>> stamps_;  ///< For each node, the columns that may hold one.
  NodeSet has_own_stamp_;
  /// For each node, one below it that computes with a stamp.
  std::vector<std::optional<NodeIndex>> stamp_readers_;
  std::vector<RebuildCause> causes_;
};

}  // namespace

std::vector<RebuildCause> find_rebuild_causes(const Manifest& manifest, io::Threads threads) {
  return CauseFinder(manifest).find(threads);
}

}  // namespace ods::dbt
