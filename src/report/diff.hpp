#pragma once

#include <string>

#include "ods/diff.hpp"
#include "report/page.hpp"

namespace ods::report {

struct DiffListing {
  const Project& before;
  const Project& after;
  Diff diff;
};

[[nodiscard]] Page diff_page(const DiffListing& listing);
[[nodiscard]] std::string diff_json(const DiffListing& listing);

/// Summarised as far as it takes to fit in a GitHub comment.
[[nodiscard]] std::string diff_markdown(const DiffListing& listing);

}  // namespace ods::report
