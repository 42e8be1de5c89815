#include "report/plan.hpp"

#include "cli/commands.hpp"
#include "cli/gating.hpp"
#include "cli/log.hpp"
#include "cli/system.hpp"
#include "select/pinned.hpp"

namespace ods::cli {
namespace {

constexpr std::size_t kLongestArgument = std::size_t{128} << 10U;

std::string as_selector(const Plan& plan) {
  const std::string selector = select::pinned_selector(plan.project, plan.due());
  if (selector.size() >= kLongestArgument) {
    log::warning("this selector is too long for one argument on Linux. Use --write-selection");
  }
  return selector + '\n';
}

}  // namespace

Answer run_plan(const Arguments& arguments) {
  PlanRequest request = plan_request(arguments);
  request.needs.identity = arguments.format == Format::Selector;
  const Plan made = plan(request);
  const int status = arguments.check && !made.due().empty() ? kExitNo : kExitYes;
  if (arguments.format == Format::Selector) return {as_selector(made), status};
  if (arguments.format == Format::Json) return {report::plan_json(made, print), status};
  return {render(report::plan_page(made), arguments), status};
}

}  // namespace ods::cli
