#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ods/project.hpp"

namespace ods::gate {

/// Why a node is built or reused. The reason decides the action, so no decision can lack one.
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
  NotCompiled,
  SeedUnreadable,
  CodeUnrecorded,
  SqlChanged,
  ContentChanged,
  RelationChanged,
  ConfigChanged,
  MacrosChanged,
  DynamicHook,
  UpstreamChanged,
  ReuseNotAllowed,
  PythonModel,
  ParentRebuilt,
  NewData,
  InputsUnrecorded,
  SourceUnmeasured,
  EvidenceTooOld,
  EvidenceOutOfOrder,
  EvidenceInFuture,
  ExternalParent,
  UndeclaredTable,
  NoInputs,
  ReadsClock,
  // Only these mean reuse.
  Unchanged,
  WaitingForQuorum,
  WithinTolerance,
};

inline constexpr std::size_t kReasonCount = static_cast<std::size_t>(Reason::WithinTolerance) + 1;

/// The stable code.
[[nodiscard]] std::string_view to_string(Reason reason);

struct Decision {
  Reason reason;
  std::optional<NodeIndex> cause{};  ///< The node that the reason is about, if not this one.
  std::optional<Instant> due_at{};   ///< When a node within its tolerance will be built.

  [[nodiscard]] bool builds() const { return reason < Reason::Unchanged; }
};

}  // namespace ods::gate
