#include "pipeline/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "io/json_value.hpp"
#include "pipeline/common.hpp"

namespace ods::pipeline {
namespace {

std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.append_range(second);
  return first;
}

/// `dbt build` passes over empty files.
void drop_empty_files(const dbt::Manifest& manifest, NodeSet& nodes) {
  const Project& project = manifest.project;
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    const dbt::NodeText& text = manifest.texts[node];
    // Early versions of v2 wrote no template at all.
    if (text.recipe->is_empty && !text.is_compiled() && gate::is_gated(project.nodes[node]) &&
        project.nodes[node].type != ResourceType::UnitTest &&
        !dbt::DbtVersion(project.artifact.dbt_version).is_v2()) {
      nodes[node] = false;
    }
  }
}

}  // namespace

Choice::Choice(const GateOptions& options, const dbt::Settings& settings)
    : options_(options),
      settings_(settings),
      select_(joined(options.select, settings.flag_values("select"))),
      exclude_(joined(options.exclude, settings.flag_values("exclude"))) {
  // An unset shell variable must not come to mean everything.
  if (std::ranges::any_of(joined(options.select, options.exclude),
                          [](const std::string& terms) { return trim(terms).empty(); })) {
    throw Error("a selector is empty. Leave the flag out to take everything");
  }
  try {
    selector_.emplace(select_, exclude_);
  } catch (const Error& error) {
    refusal_ = error.what();
  }
}

void Choice::add_needs(Needs& needs) const {
  if (selector_) selector_->add_needs(needs);
}

std::vector<std::string> Choice::types(std::string_view setting) const {
  std::vector<std::string> given = settings_.flag_values(setting);
  if (given.empty()) given = {settings_.variable(setting).value_or("")};
  std::vector<std::string> names;
  for (const std::string& words : given) {
    for (const std::string_view name : split(words, ' ')) {
      if (!name.empty()) names.push_back(to_lower(name));
    }
  }
  return names;
}

std::optional<std::string> Choice::needs_dbt(const dbt::Manifest& manifest) const {
  if (!selector_) return refusal_;
  if (settings_.value("selector")) return "only dbt can apply --selector";
  if (!parse_indirect_selection(to_lower(settings_.value("indirect-selection").value_or("eager")))) {
    return "--indirect-selection is not eager, cautious, buildable or empty";
  }
  const dbt::DbtVersion version(manifest.project.artifact.dbt_version);
  for (const std::string_view setting : {"resource-types", "exclude-resource-types"}) {
    const std::vector<std::string> names = types(setting);
    const bool may_be_ignored =
        settings_.flag_values(setting).empty() && (version.is_v2() || !version.is_at_least(1, 8));
    if (std::ranges::any_of(
            names, [&](const std::string& name) { return may_be_ignored || !parse_resource_type(name); })) {
      return fmt::format("only dbt can tell what its {} setting means here", setting);
    }
  }
  return std::nullopt;
}

Selection Choice::evaluate(const dbt::Manifest& manifest) const {
  const Project& project = manifest.project;
  const auto mode =
      parse_indirect_selection(to_lower(settings_.value("indirect-selection").value_or("eager")));
  Selection selection = selector_->match(project, mode.value_or(IndirectSelection::Eager));
  const std::vector<std::string> only = types("resource-types");
  const std::vector<std::string> without = types("exclude-resource-types");
  for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
    const std::string_view type = to_string(project.nodes[node].type);
    if ((!only.empty() && !is_one_of(type, only)) || is_one_of(type, without)) selection.nodes[node] = false;
  }
  drop_empty_files(manifest, selection.nodes);
  return selection;
}

NodeSet Choice::from_listing(const dbt::Manifest& manifest, std::string_view output) {
  NodeSet nodes(manifest.project.nodes.size());
  json::Document document;
  io::Buffer text;
  for (const std::string_view line : split(output, '\n')) {
    const std::size_t start = line.find("{\"unique_id\"");
    if (start == std::string_view::npos) continue;
    text.assign(line.substr(start, line.rfind('}') + 1 - start));
    if (const auto node = manifest.project.find(document.parse(text)["unique_id"].string())) {
      nodes[*node] = true;
    }
  }
  drop_empty_files(manifest, nodes);
  return nodes;
}

void Choice::require_match(const Project& project, const Selection& selection) const {
  if (select_.empty() && exclude_.empty()) return;
  if (!has_gated(project, selection.nodes)) {
    throw Error(
        fmt::format("the selection '{}'{} matches no node that dbt builds in {}. Check its spelling, and "
                    "that the nodes are enabled",
                    select_.empty() ? "*" : fmt::format("{}", fmt::join(select_, " ")),
                    exclude_.empty() ? "" : fmt::format(" without '{}'", fmt::join(exclude_, " ")),
                    project.artifact.path.string()));
  }
  warn_of_idle_terms(selection);
}

void Choice::warn_of_idle_terms(const Selection& selection) const {
  for (const std::string& term : selection.unmatched) {
    say(options_, LogLevel::Warning, fmt::format("'{}' matches no node that dbt builds", term));
  }
}

NodeSet choose_without_dbt(const Choice& choice, const dbt::Manifest& manifest) {
  if (const auto reason = choice.needs_dbt(manifest)) throw Error(*reason + ". ods state build can ask dbt");
  Selection selection = choice.evaluate(manifest);
  choice.require_match(manifest.project, selection);
  return std::move(selection.nodes);
}

bool has_gated(const Project& project, const NodeSet& nodes) {
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (nodes[node] && gate::is_gated(project.nodes[node])) return true;
  }
  return false;
}

}  // namespace ods::pipeline
