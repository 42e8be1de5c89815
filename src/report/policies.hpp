#pragma once

#include <string>
#include <vector>

#include "ods/project.hpp"
#include "report/page.hpp"

namespace ods::report {

/// The selected models, snapshots and sources of a project.
struct PolicyListing {
  PolicyListing(const Project& listed_project, const NodeSet& selected);

  const Project& project;
  std::vector<NodeIndex> nodes;
  std::vector<NodeIndex> sources;
  std::vector<NodeIndex> never_reused;
};

[[nodiscard]] Page policies_page(const PolicyListing& listing);
[[nodiscard]] std::string policies_json(const PolicyListing& listing, bool with_summary);
[[nodiscard]] std::string policies_csv(const PolicyListing& listing);

}  // namespace ods::report
