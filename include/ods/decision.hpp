#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ods/project.hpp"

namespace ods {

enum class Action : std::uint8_t { Build, Reuse };

/// Why a node is built or reused. docs/gate.md says what each means.
enum class Reason : std::uint8_t {
  Forced,
  WarehouseChanged,
  NeverBuilt,
  LastAttemptFailed,
  LastAttemptUnrecorded,
  LastAttemptSkipped,
  LastBuildPartial,
  WarehouseUnseen,
  RelationMissing,
  ModifiedOutside,
  Unsealed,
  NotCompiled,
  SeedUnreadable,
  CodeUnrecorded,
  SqlChanged,
  ContentChanged,
  RelationChanged,
  ConfigChanged,
  MacrosChanged,
  DynamicHook,
  DynamicTemplate,
  RulesChanged,
  UpstreamChanged,
  ColumnsChanged,
  ReuseNotAllowed,
  PythonModel,
  ParentRebuilt,
  UnitTestDue,
  HookDue,
  WrittenByHook,
  HeldInputFailed,
  NewBatch,
  Expiring,
  CatchingUp,
  WeakEvidence,
  NewData,
  InputsUnrecorded,
  SourceUnmeasured,
  EvidenceTooOld,
  EvidenceOutOfOrder,
  EvidenceInFuture,
  ExternalParent,
  UndeclaredTable,
  ReadsClock,
  Unchanged,
  WaitingForQuorum,
  WithinTolerance,
};

struct Decision {
  /// `subject` is the unique_id of a node, or the name of a relation or function outside the project.
  Decision(Action its_action, Reason its_reason, std::string_view its_subject = {},
           std::string its_detail = {})
      : action(its_action), reason(its_reason), subject(its_subject), detail(std::move(its_detail)) {}

  Action action;
  Reason reason;
  std::string subject;            ///< What the reason is about, if not the node itself.
  std::string detail;             ///< Which macros or columns changed, or the warehouse's error.
  std::optional<Instant> due_at;  ///< When a node within its tolerance will be built.

  [[nodiscard]] bool builds() const { return action == Action::Build; }

  bool operator==(const Decision&) const = default;
};

// The stable codes.
[[nodiscard]] std::string_view to_string(Action action);
[[nodiscard]] std::string_view to_string(Reason reason);

/// The reason in words, with what to do about it if anything can be done.
[[nodiscard]] std::string describe(const Project& project, NodeIndex node, const Decision& decision);

}  // namespace ods
