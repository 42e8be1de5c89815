#include "gate/reason.hpp"

#include <array>

namespace ods::gate {

std::string_view to_string(Reason reason) {
  constexpr std::array kCodes{"forced",
                              "warehouse_changed",
                              "never_built",
                              "last_attempt_failed",
                              "last_attempt_unrecorded",
                              "last_attempt_skipped",
                              "last_build_partial",
                              "warehouse_unseen",
                              "relation_missing",
                              "not_compiled",
                              "seed_unreadable",
                              "code_unrecorded",
                              "sql_changed",
                              "content_changed",
                              "relation_changed",
                              "config_changed",
                              "macros_changed",
                              "dynamic_hook",
                              "upstream_changed",
                              "reuse_not_allowed",
                              "python_model",
                              "parent_rebuilt",
                              "new_data",
                              "inputs_unrecorded",
                              "source_unmeasured",
                              "evidence_too_old",
                              "evidence_out_of_order",
                              "evidence_in_future",
                              "external_parent",
                              "undeclared_table",
                              "no_inputs",
                              "reads_clock",
                              "unchanged",
                              "waiting_for_quorum",
                              "within_tolerance"};
  static_assert(kCodes.size() == kReasonCount);
  return kCodes.at(static_cast<std::size_t>(reason));
}

}  // namespace ods::gate
