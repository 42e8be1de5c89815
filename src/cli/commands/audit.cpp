#include <algorithm>

#include "cli/commands.hpp"
#include "cli/loading.hpp"
#include "cli/log.hpp"
#include "cli/system.hpp"
#include "io/file.hpp"
#include "report/findings.hpp"

namespace ods::cli {
namespace {

namespace fs = std::filesystem;

std::string manual_of(std::string_view rule_name) {
  if (rule_name != "all") return report::rule_manual(audit::find_rule(rule_name));
  std::string manual;
  for (const audit::Rule* rule : audit::all_rules()) {
    manual.append(manual.empty() ? "" : "\n").append(report::rule_manual(*rule));
  }
  return manual;
}

/// Code hosts want paths from the repository's root.
fs::path path_in_repository(const fs::path& project_dir) {
  const fs::path project = fs::weakly_canonical(fs::absolute(project_dir));
  fs::path root = project;
  while (root.has_relative_path() && !io::exists(root / ".git")) root = root.parent_path();
  return io::exists(root / ".git") && root != project ? project.lexically_relative(root) : fs::path();
}

bool fails(const audit::Result& result, FailOn fail_on) {
  const auto least = fail_on == FailOn::Warning ? audit::Severity::Warning : audit::Severity::Error;
  return fail_on != FailOn::Never && std::ranges::any_of(result.findings, [&](const audit::Finding& finding) {
           return finding.severity >= least;
         });
}

}  // namespace

Answer run_audit(const Arguments& arguments) {
  if (arguments.explained_rule) return {manual_of(*arguments.explained_rule)};
  const ArtifactLocation location = locate(arguments, arguments.path, arguments.artifacts);
  const audit::Settings settings = read_settings(arguments, location.project_dir);
  ReadOptions options;
  settings.add_needs(options.needs);
  const Loaded loaded = load(arguments, location, options);
  require_match(arguments, {&loaded}, [](const Node& /*node*/) { return true; }, "node to audit");

  const Project& project = loaded.project;
  const audit::Result result =
      audit::run_audit(project, loaded.selected(), settings, arguments.now.value_or(clock_now()));
  for (const std::string& warning : result.warnings) log::warning(warning);
  const int status = fails(result, arguments.fail_on.value_or(FailOn::Error)) ? kExitNo : kExitYes;
  switch (arguments.format.value_or(Format::Table)) {
    case Format::Json: return {report::audit_json(project, result), status};
    case Format::Github:
      return {report::audit_github(project, result, path_in_repository(location.project_dir)), status};
    case Format::Sarif:
      return {report::audit_sarif(project, result, path_in_repository(location.project_dir)), status};
    default: return {render(report::audit_page(project, result), arguments), status};
  }
}

}  // namespace ods::cli
