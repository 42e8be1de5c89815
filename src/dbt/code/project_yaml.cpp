#include "dbt/code/project_yaml.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "io/file.hpp"
#include "ods/error.hpp"

namespace ods::dbt {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostMegabytes = 16;

// NOLINTBEGIN(misc-no-recursion): `Walk` bounds it

/// Aliases can make a small file stand for an endless one.
class Walk {
 public:
  Hash hash(const YAML::Node& node, VarValues& values, int depth = 0) {
    step(depth);
    if (node.IsScalar()) {
      if (node.Scalar().contains('{')) values.jinja.push_back(node.Scalar());
      values.texts.insert(to_lower(node.Scalar()));
      return hash_of(node.Tag(), node.Scalar());
    }
    Hash all = hash_of(node.Type());
    for (const auto& item : node) {
      all = node.IsMap()
                ? hash_of(all, hash(item.first, values, depth + 1), hash(item.second, values, depth + 1))
                : hash_of(all, hash(item, values, depth + 1));
    }
    return all;
  }

  /// A key may be a var, a package that scopes more vars, or a `<<` that merges them in. Each counts as all.
  void add_vars(Vars& vars, const YAML::Node& node, Hash scope, int depth = 0) {
    step(depth);
    for (const auto& item : node) {
      if (node.IsSequence()) {
        add_vars(vars, item, scope = hash_of(scope), depth + 1);
        continue;
      }
      const std::string& name = item.first.Scalar();
      VarValues& values = vars[name];
      values.hash += hash_of(scope, hash(item.second, values));
      if (name == "<<" || item.second.IsMap()) add_vars(vars, item.second, hash_of(scope, name), depth + 1);
    }
  }

 private:
  void step(int depth) {
    if (depth > 200 || ++steps_ > 1'000'000) throw Error("it is too large");
  }

  std::size_t steps_ = 0;
};

// NOLINTEND(misc-no-recursion)

YAML::Node load(const fs::path& file) {
  return YAML::Load(std::string(io::read_text_file(file, kMostMegabytes).text()));
}

/// Returns false if one of them is Jinja.
bool add_folders(std::vector<fs::path>& folders, const YAML::Node& yaml, const fs::path& root) {
  constexpr std::array<std::pair<const char*, const char*>, 10> kDefaults{{{"model-paths", "models"},
                                                                           {"macro-paths", "macros"},
                                                                           {"seed-paths", "seeds"},
                                                                           {"test-paths", "tests"},
                                                                           {"snapshot-paths", "snapshots"},
                                                                           {"analysis-paths", "analyses"},
                                                                           {"function-paths", "functions"},
                                                                           {"docs-paths", "docs"},
                                                                           {"source-paths", "models"},
                                                                           {"data-paths", "seeds"}}};
  for (const auto& [key, usual] : kDefaults) {
    for (const std::string& folder :
         yaml[key].as<std::vector<std::string>>(std::vector<std::string>{usual})) {
      if (folder.contains('{')) return false;
      folders.push_back(root / folder);
    }
  }
  return !yaml["model-paths"] || yaml["model-paths"].IsSequence();
}

/// Text is Jinja that dbt renders later, and may come out true.
bool may_have_default_selector(const fs::path& file) try {
  if (!io::exists(file)) return false;
  const YAML::Node selectors = load(file)["selectors"];
  // NOLINTNEXTLINE(modernize-use-ranges): yaml-cpp's iterators are not those of a range
  return std::any_of(selectors.begin(), selectors.end(), [](const YAML::Node& selector) {
    return selector["default"] && selector["default"].as<bool>(true);
  });
} catch (const std::exception&) {
  return true;
}

class Reader {
 public:
  ProjectYaml read(const fs::path& project_dir) && {
    const auto root = add_package(project_dir);
    if (!root) return {};
    project_.may_have_default_selector = may_have_default_selector(project_dir / "selectors.yml");
    project_.profile = (*root)["profile"].as<std::string>("");
    project_.target_path = (*root)["target-path"].as<std::string>("");
    project_.log_path = (*root)["log-path"].as<std::string>("");
    const auto packages = (*root)["packages-install-path"].as<std::string>("dbt_packages");
    knows_folders_ &= !packages.contains('{');
    std::error_code none_installed;
    for (const auto& package : fs::directory_iterator(project_dir / packages, none_installed)) {
      if (package.is_directory(none_installed)) knows_folders_ &= add_package(package.path()).has_value();
    }
    if (!knows_folders_) project_.own_folders.clear();
    return std::move(project_);
  }

 private:
  std::optional<YAML::Node> add_package(const fs::path& folder) try {
    const YAML::Node yaml = load(folder / "dbt_project.yml");
    const auto name = yaml["name"].as<std::string>();
    Walk walk;
    if (yaml["vars"]) walk.add_vars(project_.vars, yaml["vars"], hash_text(name));
    if (io::exists(folder / "vars.yml")) {
      if (const YAML::Node vars = load(folder / "vars.yml")["vars"]) {
        walk.add_vars(project_.vars, vars, hash_of(name, "vars.yml"));
      }
    }
    if (project_.packages.empty()) read_root_settings(yaml, walk);
    auto& folders = project_.packages.empty() ? project_.own_folders : project_.package_folders;
    folders.insert(folders.end(), {folder / "dbt_project.yml", folder / "vars.yml"});
    knows_folders_ &= add_folders(folders, yaml, folder);
    project_.packages.insert(name);
    return yaml;  // NOLINT(performance-no-automatic-move): looking into a node that is not const adds keys
  } catch (const YAML::Exception&) {
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }

  void read_root_settings(const YAML::Node& yaml, Walk& walk) {
    VarValues unused;
    if (yaml["dispatch"]) project_.dispatch = walk.hash(yaml["dispatch"], unused);
    if (!yaml["flags"] || !yaml["flags"].IsMap()) return;
    for (const auto& flag : yaml["flags"]) {
      project_.flags[flag.first.Scalar()] =
          flag.second.IsScalar() ? flag.second.Scalar() : std::to_string(walk.hash(flag.second, unused));
    }
  }

  ProjectYaml project_;
  bool knows_folders_ = true;
};

}  // namespace

ProjectYaml read_project_yaml(const fs::path& project_dir) { return Reader().read(project_dir); }

bool add_cli_vars(Vars& vars, const std::string& yaml) try {
  Walk().add_vars(vars, YAML::Load(yaml), hash_text("--vars"));
  return true;
} catch (const YAML::Exception&) {
  return false;
} catch (const Error&) {
  return false;
}

}  // namespace ods::dbt
