#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "gate/planner.hpp"
#include "gate/recorder.hpp"
#include "report/page.hpp"

namespace ods::report {

struct PlanListing {
  const Project& project;
  const gate::Plan& plan;
  const NodeSet& selected;
  std::string_view environment;
  Instant now;
};

/// How `ods state build` ended.
struct BuildEnding {
  gate::Recorded recorded;
  const Project* recorded_in = nullptr;  ///< The manifest that the run wrote, which `recorded` refers to.
  std::size_t unfinished = 0;            ///< Due nodes of which dbt reported nothing.
  int dbt_status = 0;
  std::chrono::milliseconds avoided{
      0};  ///< What the reused nodes last took, shared among the target's threads.
  std::chrono::milliseconds overhead{0};  ///< Everything but `dbt build`.
};

/// Leads with what builds, and sums up the rest.
[[nodiscard]] Page plan_page(const PlanListing& listing);
[[nodiscard]] std::string plan_json(const PlanListing& listing, const std::optional<BuildEnding>& ending);

[[nodiscard]] Page build_page(const PlanListing& listing, const BuildEnding& ending);

[[nodiscard]] Page record_page(const Project& project, std::string_view environment,
                               const gate::Recorded& recorded);
[[nodiscard]] std::string record_json(const Project& project, std::string_view environment,
                                      const gate::Recorded& recorded);

}  // namespace ods::report
