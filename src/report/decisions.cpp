#include "report/decisions.hpp"

#include "report/common.hpp"

namespace ods::report {

using gate::Reason;

std::string_view action_of(const gate::Decision& decision) { return decision.builds() ? "build" : "reuse"; }

std::string describe(const Project& project, NodeIndex node, const gate::Decision& decision) {
  const std::string_view cause = decision.cause ? project.label(*decision.cause) : "a parent";
  const std::string_view reader = decision.cause == node ? "it" : cause;
  switch (decision.reason) {
    case Reason::Forced: return "a build was asked for, by --force, --full-refresh or a backfill";
    case Reason::WarehouseChanged: return "the target now leads to another warehouse than the one recorded";
    case Reason::NeverBuilt: return "no build of it is recorded";
    case Reason::LastAttemptFailed: return "its last attempt failed; dbt's log says why";
    case Reason::LastAttemptUnrecorded:
      return "its last attempt was never recorded; run ods state record after dbt, even when dbt fails";
    case Reason::LastAttemptSkipped: return "dbt skipped it last time, after a failure upstream";
    case Reason::LastBuildPartial: return "its last build was empty, a sample, a backfill or a clone";
    case Reason::WarehouseUnseen:
      return "the probe failed, so its relation may not exist; fix the error that dbt gave";
    case Reason::RelationMissing: return "its relation is missing from the warehouse";
    case Reason::NotCompiled: return "the manifest has no compiled SQL for it; run dbt compile first";
    case Reason::SeedUnreadable:
      return "dbt did not hash this large seed and its file was not found; plan in the project's folder";
    case Reason::CodeUnrecorded:
      return "what it was last built from is not known; plan with --write-selection before each run";
    case Reason::SqlChanged: return "its compiled SQL changed";
    case Reason::ContentChanged: return "its content changed";
    case Reason::RelationChanged: return "it now writes to another relation";
    case Reason::ConfigChanged: return "its config changed";
    case Reason::MacrosChanged:
      return "an on-run-start hook, or a macro that its hooks or materialization use, changed";
    case Reason::DynamicHook:
      return "a hook or sql_header uses var, env_var or a query, whose value no artifact shows; move that "
             "into the model's SQL";
    case Reason::UpstreamChanged:
      return decision.cause ? fmt::format("the code of {}, or above it, is not what this was built on", cause)
                            : "the code upstream is not what this was built on";
    case Reason::ReuseNotAllowed:
      return fmt::format("{} blocks reuse; ods state audit says how to fix it",
                         list_some(project.nodes[node].policy.reuse_blockers(), 3));
    case Reason::PythonModel: return "it is a Python model, which can read anything";
    case Reason::ParentRebuilt:
      return fmt::format("{} is rebuilt, and some warehouses drop a view with its parent", cause);
    case Reason::NewData: return fmt::format("{} has new data", cause);
    case Reason::InputsUnrecorded: return "what it read last time had not been measured";
    case Reason::SourceUnmeasured:
      return fmt::format(
          "{} was not measured; give it a loaded_at_field, and thresholds if you use dbt source freshness",
          cause);
    case Reason::EvidenceTooOld:
      return fmt::format(
          "{} was measured too long ago; run dbt source freshness, or raise --max-evidence-age", cause);
    case Reason::EvidenceOutOfOrder:
      return fmt::format("the measurement of {} is older than the one recorded; run dbt source freshness",
                         cause);
    case Reason::EvidenceInFuture:
      return fmt::format("{} has a time in the future, which hides later loads; correct that row or clock",
                         cause);
    case Reason::ExternalParent:
      return fmt::format("this project does not build {}, so its data cannot be seen", cause);
    case Reason::UndeclaredTable:
      return fmt::format("{} reads {} without ref or source; declare it as a source", reader,
                         project.nodes[*decision.cause].code->undeclared_input);
    case Reason::NoInputs:
      return fmt::format(
          "{} has no ref or source, so what it reads cannot be seen; make constant data a seed", reader);
    case Reason::ReadsClock:
      return fmt::format("{} reads the clock, so its result can change by itself", reader);
    case Reason::WaitingForQuorum:
      return fmt::format("it needs new data from all of its parents, and {} has none", cause);
    case Reason::WithinTolerance:
      return fmt::format("{} new data, but it is within its tolerance of {} until {}",
                         decision.cause ? fmt::format("{} has", cause) : "there may be",
                         format_duration(project.nodes[node].policy.lag_tolerance),
                         format_instant(std::chrono::ceil<Duration>(*decision.due_at)));
    case Reason::Unchanged: break;
  }
  return "nothing that it depends on has changed";
}

void write_decision(json::Writer& out, const Project& project, NodeIndex node,
                    const gate::Decision& decision) {
  out.begin_object().member("unique_id", project.nodes[node].unique_id).member("action", action_of(decision));
  out.member("reason", to_string(decision.reason))
      .member("message", describe(project, node, decision))
      .member("due_at", decision.due_at);
  out.member_or_null("cause",
                     decision.cause ? std::string_view(project.nodes[*decision.cause].unique_id) : "")
      .end_object();
}

}  // namespace ods::report
