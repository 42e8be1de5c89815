#pragma once

#include "io/json_writer.hpp"
#include "report/policies.hpp"

namespace ods::report {

/// Fits any project on one screen.
[[nodiscard]] Page summary_page(const PolicyListing& listing);
void write_summary(json::Writer& out, const PolicyListing& listing);

[[nodiscard]] std::string describe_totals(const PolicyListing& listing);

}  // namespace ods::report
