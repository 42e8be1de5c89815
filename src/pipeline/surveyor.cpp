#include "pipeline/surveyor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "dbt/code/reach.hpp"
#include "gate/coverage.hpp"
#include "pipeline/known_warehouse.hpp"
#include "warehouse/survey.hpp"

namespace ods::pipeline {
namespace {

/// Each round but the first follows views one level further down, for the first time.
constexpr int kMostRounds = 8;

bool needs_project(const gate::ByName<gate::Probe>::value_type& probe) {
  return !probe.second.this_expression.empty();
}

}  // namespace

bool can_compile_safely(const Analysis& analysis) {
  return !dbt::DbtVersion(analysis.project().artifact.dbt_version).is_v2() || !analysis.has_project_hooks();
}

Surveyor::Surveyor(const Session& session)
    : session_(session),
      bare_(session.work_dir / "survey", session.project_dir, session.yaml.profile),
      suspects_(last_failures(session.target_dir)) {}

std::string Surveyor::complete(gate::Survey& survey, const Analysis& analysis, When when,
                               const std::function<gate::SurveyRequest()>& needed) {
  std::string answers;
  for (int round = 0; round < kMostRounds && !survey.failures.contains(""); ++round) {
    gate::SurveyRequest request = needed();
    if (survey.target && gate::is_empty(request)) break;
    answers += ask(std::move(request), survey, analysis, when);
    if (!survey.target) break;
  }
  return answers;
}

std::string Surveyor::ask(gate::SurveyRequest request, gate::Survey& survey, const Analysis& analysis,
                          When when) {
  if (!can_compile_safely(analysis)) {
    for (const auto& probe : request.probes) {
      if (needs_project(probe)) {
        survey.failures[probe.first] =
            "it needs the project's macros, and dbt v2 would run the project's hooks too";
      }
    }
    std::erase_if(request.probes, needs_project);
  }
  const bool is_in_project = session_.yaml.packages.empty()
                                 ? can_compile_safely(analysis)
                                 : std::ranges::any_of(request.probes, needs_project);
  request.suspects = suspects_;
  const auto some = [](const gate::Names& names) {
    return list_some(std::vector<std::string_view>(names.begin(), names.end()), 3);
  };
  session_.say(LogLevel::Detail,
               fmt::format("asking for {}, {}, the versions of [{}] and the rows of [{}]",
                           counted(request.schemas.size(), "schema"), counted(request.probes.size(), "probe"),
                           some(request.versions), some(request.contents)));

  DbtExit last;
  const auto run = [&](const std::string& text) {
    if (!is_in_project) bare_.set_macro(text);
    DbtCall call = is_in_project ? session_.commands.survey_in_project(text)
                                 : session_.commands.survey(bare_.folder(), !io::exists(bare_.manifest()));
    call.cleans_up = when == When::AfterBuild;
    last = call.cleans_up ? session_.run(call) : session_.prepare(call);
    return last.output;
  };
  std::string answers = warehouse::take_survey(analysis.project().artifact.adapter, request, run, survey);
  if (!survey.target && when == When::BeforeBuild) {
    // `dbt build` on 1.x exits with 2 when it cannot connect, where `run-operation` exits with 1.
    if (last.status == 0 || !dbt::DbtVersion(analysis.project().artifact.dbt_version).is_v2()) {
      last.status = 2;
    }
    throw DbtFailure("dbt could not start to look at the warehouse, so there is nothing to plan from",
                     std::move(last));
  }
  return answers;
}

std::optional<Hash> Surveyor::builtin_macros() const {
  if (!io::exists(bare_.manifest())) return std::nullopt;
  return dbt::hash_builtin_macros(dbt::read_whole_manifest(session_.manifest_at(bare_.manifest()), {}));
}

}  // namespace ods::pipeline
