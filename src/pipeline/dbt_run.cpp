#include "pipeline/dbt_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dbt/code/reach.hpp"
#include "dbt/run/artifacts.hpp"
#include "dbt/run/statement_log.hpp"
#include "pipeline/common.hpp"

namespace ods::pipeline {
namespace {

namespace fs = std::filesystem;

/// With everything due, dbt's own selection does it, and the run is just what it would be without ods.
bool is_all_that_dbt_selects(const Session& session, Inspection& inspection, std::span<const NodeIndex> due) {
  const GateOptions& options = session.request.options;
  const Project& project = inspection.analysis().project();
  std::size_t selected = 0;
  for (NodeIndex node = 0; node < project.nodes.size(); ++node) {
    if (inspection.selected()[node] && gate::is_gated(project.nodes[node])) ++selected;
  }
  return options.select.empty() && options.exclude.empty() && due.size() == selected;
}

bool needs_log(const Analysis& analysis, std::span<const NodeIndex> due) {
  const dbt::Footprints footprints = analysis.footprints();
  for (NodeIndex node = 0; node < analysis.code().nodes.size(); ++node) {
    if (analysis.code().nodes[node].traits->hook && footprints.needs_log(node)) return true;
  }
  return std::ranges::any_of(due, [&](NodeIndex node) { return footprints.needs_log(node); });
}

/// Whether dbt built from other files or macros than those that the plan was made from.
bool has_project_changed(const Session& session, const dbt::Manifest& planned, const dbt::Manifest& built) {
  const auto files = dbt::scan_project_files(session.project_dir, session.yaml);
  return (files && files->contents != session.files->contents) ||
         dbt::hash_builtin_macros(planned) != dbt::hash_builtin_macros(built);
}

gate::Run read_run(const Session& session, Inspection& inspection, const std::optional<fs::path>& log,
                   int status, const gate::Environment& recorded) {
  const Analysis& analysis = inspection.analysis();
  const fs::path results = session.target_dir / "run_results.json";
  if (!io::exists(results)) throw Error(fmt::format("dbt wrote no {}", results.string()));
  gate::Run run = dbt::read_run_results(results);
  dbt::Manifest built =
      dbt::read_whole_manifest(session.manifest_at(session.target_dir / "manifest.json"), {});
  if (built.project.artifact.invocation_id != run.id) {
    throw Error(fmt::format("another dbt command wrote to {} during the build", session.target_dir.string()));
  }
  if (status != 0) dbt::add_compiled_sql(built, results);
  run.has_failed = status != 0;
  run.is_full_refresh |= session.settings.is_on("full-refresh");
  run.is_backfill |= session.settings.is_on("event-time-start") || session.settings.is_on("event-time-end");
  run.is_partial |= session.settings.builds_partly();
  if (has_project_changed(session, analysis.manifest(), built)) {
    session.say(LogLevel::Warning, "the project changed during the build, so what was built stays due");
    inspection.parser().forget();
    run.is_partial = true;
  }

  std::optional<dbt::Statements> statements;
  try {
    if (log && !run.results.empty()) statements = dbt::read_statements(*log, run.id);
  } catch (const Error& error) {
    session.say(LogLevel::Warning, fmt::format("what hooks and queries read is not known: {}", error.what()));
  }
  gate::add_hook_results(run, analysis.project(), analysis.code());
  analysis.footprints().complete(
      run, {built, statements ? &*statements : nullptr, &*inspection.evidence().survey},
      analysis.facts(inspection.evidence(), {run.started_at, kLongestDuration}), recorded);
  return run;
}

}  // namespace

DbtRun run_build(const Session& session, Inspection& inspection, std::span<const NodeIndex> due,
                 const gate::Environment& recorded) {
  const Analysis& analysis = inspection.analysis();
  dbt::BuildChanges changes;
  if (!is_all_that_dbt_selects(session, inspection, due)) {
    changes.selection_folder = session.work_dir / "due";
    dbt::write_selection(*changes.selection_folder, analysis.project(), due, clock_now());
  }
  const fs::path users_logs = dbt::log_folder(session.settings, session.yaml, session.project_dir);
  std::optional<fs::path> log;
  if (needs_log(analysis, due)) {
    // dbt v2 always writes its statements to a file of their own.
    if (!dbt::DbtVersion(analysis.project().artifact.dbt_version).is_v2()) {
      changes.log_folder = session.work_dir / "logs" / "build";
    }
    log = changes.log_folder ? *changes.log_folder / "dbt.log" : users_logs / "query_log.sql";
    fs::remove(*log);
  }
  fs::remove(session.target_dir / "run_results.json");

  DbtRun ran;
  const auto started_at = std::chrono::steady_clock::now();
  ran.status = session.run(session.commands.build(changes)).status;
  ran.took =
      std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - started_at);
  try {
    ran.run = read_run(session, inspection, log, ran.status, recorded);
  } catch (const Error& error) {
    // dbt's failure is the one to report. What was due stays pending.
    if (ran.status == 0) throw;
    session.say(LogLevel::Warning, fmt::format("nothing was recorded: {}", error.what()));
  }
  if (changes.log_folder && io::exists(*log)) {
    dbt::append_to_users_log(*log, users_logs, session.settings);
    fs::remove(*log);
  }
  return ran;
}

}  // namespace ods::pipeline
