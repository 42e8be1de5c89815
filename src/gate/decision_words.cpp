#include <fmt/format.h>

#include "core/text.hpp"
#include "ods/decision.hpp"

namespace ods {
namespace {

std::string_view name_of_subject(const Project& project, NodeIndex node, const Decision& decision) {
  if (decision.subject.empty() || decision.subject == project.nodes[node].unique_id) return "it";
  return project.find(decision.subject) ? project.label(decision.subject) : decision.subject;
}

}  // namespace

std::string describe(const Project& project, NodeIndex node, const Decision& decision) {
  const std::string_view subject = name_of_subject(project, node, decision);
  const std::string& detail = decision.detail;
  const FreshnessPolicy& policy = project.nodes[node].policy;
  switch (decision.reason) {
    case Reason::Forced: return fmt::format("{} asks for a build", detail);
    case Reason::WarehouseChanged: return "the target now leads to another warehouse than the one recorded";
    case Reason::NeverBuilt: return "no build of it is recorded";
    case Reason::LastAttemptFailed: return "its last attempt failed; dbt's log says why";
    case Reason::LastAttemptUnrecorded: return "it was handed to dbt, and no result was recorded";
    case Reason::LastAttemptSkipped: return "dbt skipped it last time, after a failure upstream";
    case Reason::LastBuildPartial:
      return "its last build was empty, a sample, a backfill or a clone, or followed a failed on-run-start";
    case Reason::WarehouseUnseen: return fmt::format("{} could not be looked at: {}", subject, detail);
    case Reason::RelationMissing: return fmt::format("{} is missing from the warehouse", detail);
    case Reason::ModifiedOutside: return fmt::format("{} was changed outside ods", detail);
    case Reason::Unsealed: return "the warehouse was not looked at after its last build";
    case Reason::NotCompiled: return "the manifest has no compiled SQL for it; run dbt compile first";
    case Reason::SeedUnreadable:
      return "dbt did not hash this large seed and its file was not found; plan in the project's folder";
    case Reason::CodeUnrecorded: return "what it was last built from cannot be compared with what it is now";
    case Reason::SqlChanged:
    case Reason::ContentChanged:
    case Reason::ConfigChanged:
    case Reason::MacrosChanged: return fmt::format("{} changed", detail);
    case Reason::RelationChanged: return "it now writes to another relation";
    case Reason::DynamicHook:
      return fmt::format("a hook or its materialization uses {}, which ods cannot see into here", detail);
    case Reason::DynamicTemplate:
      return fmt::format("its template uses {}, which ods cannot see into", detail);
    case Reason::RulesChanged: return "it warned, and the rules for warnings may have changed";
    case Reason::UpstreamChanged:
      return decision.subject.empty() ? "its parents are not those that it was built on"
                                      : fmt::format("code changed in or above {}", subject);
    case Reason::ColumnsChanged: return fmt::format("columns of {} changed: {}", subject, detail);
    case Reason::ReuseNotAllowed:
      return fmt::format("{} blocks reuse; see ods state audit", list_some(policy.reuse_blockers(), 3));
    case Reason::PythonModel: return "it is a Python model, which can read anything";
    case Reason::ParentRebuilt: return fmt::format("{} is built{}", subject, detail);
    case Reason::UnitTestDue:
      return fmt::format("{} is due, and dbt runs a unit test only with its model", subject);
    case Reason::HookDue: return fmt::format("the project hook {} must run, which takes a build", subject);
    case Reason::WrittenByHook: return fmt::format("a hook writes to {}, which this run changes", detail);
    case Reason::HeldInputFailed:
      return fmt::format("{} failed while a tolerance or quorum held this back", subject);
    case Reason::NewBatch: return "a new batch has begun since it was last built";
    case Reason::Expiring: return "half of its hours_to_expiration have passed";
    case Reason::CatchingUp:
      if (!decision.subject.empty()) {
        return fmt::format("each build gives it other random values, which {} may match with earlier ones",
                           subject);
      }
      return detail.empty()
                 ? "its last build changed its rows, and another may change them again"
                 : fmt::format("each build's hook adds to {}, which the project reads or builds on", detail);
    case Reason::WeakEvidence:
      return fmt::format("not every change to {} can be seen, so it is built daily, or once per tolerance",
                         subject == "it" ? "its table" : subject);
    case Reason::NewData: return fmt::format("{} has new data", subject);
    case Reason::InputsUnrecorded:
      return fmt::format("{} was not measured before its last build, or changed during it", subject);
    case Reason::SourceUnmeasured: return fmt::format("{} was not measured{}", subject, detail);
    case Reason::EvidenceTooOld:
      return fmt::format("{} was measured too long ago; measure again, or raise --max-evidence-age", subject);
    case Reason::EvidenceOutOfOrder:
      return fmt::format("the measurement of {} is older than the one recorded; measure again", subject);
    case Reason::EvidenceInFuture:
      return fmt::format("{} has a time in the future, which hides later loads; correct that row or clock",
                         subject);
    case Reason::ExternalParent:
      return decision.subject.empty()
                 ? "a parent is not in the manifest, so its data cannot be seen"
                 : fmt::format("this project does not build {}, so its data cannot be seen", subject);
    case Reason::UndeclaredTable:
      return fmt::format("it reads {}, which cannot be measured{}", subject, detail);
    case Reason::ReadsClock:
      return fmt::format("{} reads {}, so its result can change by itself", subject, detail);
    case Reason::WaitingForQuorum:
      return fmt::format("it needs new data from all of its parents, and {} has none", subject);
    case Reason::WithinTolerance:
      return fmt::format("{} new data, but it is within its tolerance of {} until {}",
                         decision.subject.empty() ? "there may be" : fmt::format("{} has", subject),
                         format_duration(policy.lag_tolerance),
                         format_instant(std::chrono::ceil<Duration>(decision.due_at.value_or(Instant()))));
    case Reason::Unchanged: break;
  }
  return "nothing that it depends on has changed";
}

}  // namespace ods
