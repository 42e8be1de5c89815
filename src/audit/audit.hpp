#pragma once

#include <string>
#include <vector>

#include "audit/rule.hpp"

namespace ods::audit {

struct Finding {
  const Rule* rule;
  Severity severity;
  Problem problem;
  const Waiver* waiver = nullptr;  ///< Only on waived findings.
};

struct Result {
  std::vector<Finding> findings;  ///< By node, then rule.
  std::vector<Finding> waived;
  std::vector<const Rule*> skipped;  ///< The artifact's format lacks what they need.
  std::vector<std::string> warnings;
};

/// Runs every rule and keeps the findings on selected nodes. The result points into `settings`.
[[nodiscard]] Result run_audit(const Project& project, const NodeSet& selected, const Settings& settings,
                               Instant now);

}  // namespace ods::audit
