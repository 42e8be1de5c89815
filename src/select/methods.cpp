#include "select/methods.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "ods/error.hpp"
#include "select/glob.hpp"

namespace ods::select {
namespace {

std::string_view after(std::string_view text, std::size_t position) { return text.substr(position + 1); }

Test match_fqn(std::string_view value) {
  // The parts before the first wildcard must be equal; the rest is a glob on the whole remainder.
  const bool has_wildcard = value.find_first_of(kWildcards) != std::string_view::npos;
  const auto parts = std::ranges::count(value, '.');
  const auto last_dot = value.rfind('.');
  std::string last_two(
      parts == 0 ? value
                 : after(value, last_dot == 0 ? std::string_view::npos : value.rfind('.', last_dot - 1)));
  if (parts > 0) last_two[last_two.rfind('.')] = '_';

  return [=, value = std::string(value), glob = Glob(value)](const Node& node, const Identity& identity) {
    if (node.unique_id == value) return true;
    if (node.type == ResourceType::Source) return false;
    if (identity.name == value || (parts == 0 && glob.matches(identity.name))) return true;
    const bool is_versioned = node.type == ResourceType::Model && !identity.version.empty();
    if (is_versioned && last_two == identity.name + "_v" + identity.version) return true;

    const auto matches = [&](std::string_view fqn) {
      if (has_wildcard) return glob.matches(fqn) && std::ranges::count(fqn, '.') >= parts;
      return fqn.starts_with(value) && (fqn.size() == value.size() || fqn[value.size()] == '.');
    };
    return matches(identity.fqn) || matches(after(identity.fqn, identity.fqn.find('.')));
  };
}

Test match_file(std::string_view value) {
  return [glob = Glob(value)](const Node& /*node*/, const Identity& identity) {
    const std::string_view name = after(identity.file, identity.file.rfind('/'));
    return glob.matches(name) || glob.matches(name.substr(0, name.rfind('.')));
  };
}

Test match_path(std::string_view value) {
  return [glob = PathGlob(value)](const Node& /*node*/, const Identity& identity) {
    if (glob.covers(identity.file)) return true;
    // A YAML file selects what it describes, but the folder that it is in does not.
    const std::string_view yaml = identity.properties_file;
    return glob.covers(yaml) && !glob.covers(yaml.substr(0, yaml.rfind('/') + 1));
  };
}

/// The package that `this` stands for, or `name` itself.
std::string_view resolve_package(std::string_view own_package, std::string_view name) {
  if (name != "this") return name;
  if (own_package.empty()) {
    throw Error("this artifact does not name its project, so write the name in place of `this`");
  }
  return own_package;
}

Test match_source(std::string_view value) {
  auto parts = split(value, '.');
  if (parts.size() == 1) parts.emplace_back("*");
  if (parts.size() == 2) parts.insert(parts.begin(), "*");
  return [package = Glob(parts[0]), source = Glob(parts[1]), table = Glob(parts[2])](
             const Node& node, const Identity& identity) {
    if (node.type != ResourceType::Source || !package.matches(node.package()) ||
        !table.matches(identity.name)) {
      return false;
    }
    std::string_view name = node.unique_id;
    name = after(name, name.find('.', name.find('.') + 1));
    return source.matches(name.substr(0, name.size() - identity.name.size() - 1));
  };
}

Test match_exposure(std::string_view value) {
  const auto parts = split(value, '.');
  return [package = Glob(parts.size() == 2 ? parts[0] : "*"), name = Glob(parts.back())](
             const Node& node, const Identity& identity) {
    return node.type == ResourceType::Exposure && package.matches(node.package()) &&
           name.matches(identity.name);
  };
}

Test match_config(std::span<const std::string> config_keys, const Atom& atom) {
  const auto key =
      static_cast<std::size_t>(std::ranges::find(config_keys, atom.config_key) - config_keys.begin());
  const std::string lower = to_lower(atom.value);
  const bool ignores_case = lower == "true" || lower == "false" || atom.config_key == "severity";
  return [=, glob = Glob(atom.value)](const Node& node, const Identity& identity) {
    return node.type != ResourceType::Exposure &&
           std::ranges::any_of(identity.config_values.at(key), [&](const std::string& text) {
             return text == atom.value || glob.matches(text) || (ignores_case && to_lower(text) == lower);
           });
  };
}

}  // namespace

Test make_test(const Atom& atom, std::string_view own_package, std::span<const std::string> config_keys) {
  switch (atom.method) {
    case Method::Fqn: return match_fqn(atom.value);
    case Method::Path: return match_path(atom.value);
    case Method::File: return match_file(atom.value);
    case Method::Source: return match_source(atom.value);
    case Method::Exposure: return match_exposure(atom.value);
    case Method::Config: return match_config(config_keys, atom);
    case Method::Tag:
      return [glob = Glob(atom.value)](const Node& /*node*/, const Identity& identity) {
        return std::ranges::any_of(identity.tags, [&](const std::string& tag) { return glob.matches(tag); });
      };
    case Method::Package:
      return [glob = Glob(resolve_package(own_package, atom.value))](
                 const Node& node, const Identity& /*identity*/) { return glob.matches(node.package()); };
    case Method::Group:
      return [glob = Glob(atom.value)](const Node& /*node*/, const Identity& identity) {
        return !identity.group.empty() && glob.matches(identity.group);
      };
    case Method::ResourceType: break;
  }
  return [type = parse_resource_type(atom.value)](const Node& node, const Identity& /*identity*/) {
    return node.type == type;
  };
}

NodeSet match_method(const Project& project, const Atom& atom) {
  const Test test = make_test(atom, project.artifact.project, project.config_keys);
  NodeSet matched(project.nodes.size());
  for (NodeIndex index = 0; index < matched.size(); ++index) {
    const Node& node = project.nodes[index];
    if (!node.identity) {
      throw Error("the project was read without what its selector needs: call Selector::add_needs first");
    }
    matched[index] = test(node, *node.identity);
  }
  return matched;
}

}  // namespace ods::select
