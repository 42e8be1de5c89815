#include "pipeline/session.hpp"

#include <fmt/format.h>

#include "dbt/read/locate.hpp"
#include "io/address.hpp"
#include "io/durable_file.hpp"
#include "io/folder.hpp"
#include "io/process.hpp"
#include "pipeline/common.hpp"
#include "pipeline/deferral.hpp"
#include "store/saved_survey.hpp"

namespace ods {

DbtExit run_process(const DbtCall& call) {
  using Output = io::Process::Output;
  io::Process process(call.words, {.output = call.is_captured ? Output::CapturedWithErrors : Output::Shared,
                                   .variables = call.variables});
  std::string output = process.read_output();
  return {process.wait(), std::move(output)};
}

namespace pipeline {
namespace {

namespace fs = std::filesystem;

fs::path find_project(const dbt::Settings& settings) {
  fs::path folder = dbt::default_project_dir(settings.folders());
  if (io::exists(folder / "dbt_project.yml")) return folder;
  throw Error(fmt::format("no dbt_project.yml in {}. Run this in a dbt project, or add -- --project-dir DIR",
                          fs::absolute(folder).string()));
}

fs::path find_target_dir(const dbt::Settings& settings, const fs::path& project_dir,
                         const dbt::ProjectYaml& yaml) {
  LocateOptions folders = settings.folders();
  if (!folders.target_path && !yaml.target_path.empty() && !yaml.target_path.contains('{')) {
    folders.target_path = yaml.target_path;
  }
  return dbt::target_dir_of(project_dir, folders);
}

/// dbt cannot read a bucket. And with `--state target`, the build's own calls would replace the artifacts
/// before dbt compared with them.
void set_state_aside(Session& session) {
  for (const std::string flag : {"state", "defer-state"}) {
    const auto given = session.settings.value(flag);
    if (!given) continue;
    const bool is_in_bucket = io::is_address(*given);
    if (std::error_code absent;
        !is_in_bucket && !fs::equivalent(session.project_dir / *given, session.target_dir, absent)) {
      continue;
    }
    const fs::path manifest =
        is_in_bucket ? manifest_in_bucket(*given) : session.target_dir / "manifest.json";
    const fs::path copy = session.work_dir / flag;
    fs::remove_all(copy);
    fs::create_directories(copy);
    if (io::exists(manifest)) io::download(manifest, copy / "manifest.json");
    for (const char* name : {"run_results.json", "sources.json"}) {
      const fs::path beside = manifest.parent_path() / name;
      if (io::exists(beside)) io::download(beside, copy / name);
    }
    session.settings.replace_flag(flag, copy.string());
  }
}

}  // namespace

Session::Session(const BuildRequest& its_request)
    : request(its_request),
      settings(request.options.dbt_flags, request.options.variables),
      project_dir(find_project(settings)),
      yaml(dbt::read_project_yaml(project_dir)),
      target_dir(find_target_dir(settings, project_dir, yaml)),
      work_dir(fs::absolute(store::working_folder(target_dir))),
      commands(request.dbt, settings, work_dir / "logs"),
      lock(lock_or_refuse(work_dir / "build.lock", target_dir.string())),
      files(dbt::scan_project_files(project_dir, yaml)) {
  settings.use_project_flags(yaml.flags);
  set_state_aside(*this);
  fs::remove_all(work_dir / "logs");
}

DbtExit Session::run(const DbtCall& call) const {
  constexpr std::size_t kLongestShown = 200;
  std::string shown = "running";
  for (const std::string& word : call.words) shown += ' ' + (word.size() > kLongestShown ? "..." : word);
  say(LogLevel::Detail, shown);
  return request.run_dbt(call);
}

DbtExit Session::prepare(const DbtCall& call) const {
  DbtExit exit = run(call);
  if (is_interrupted()) throw DbtFailure("interrupted before anything was built", {exit.status});
  return exit;
}

void Session::say(LogLevel level, std::string_view message) const {
  pipeline::say(request.options, level, message);
}

io::File lock_or_refuse(const fs::path& lock, std::string_view place) {
  if (auto file = io::try_lock_file(lock)) return std::move(*file);
  throw Error(fmt::format("another ods state build is running in {} (it holds {}). Try again when it ends",
                          place, lock.string()));
}

}  // namespace pipeline
}  // namespace ods
