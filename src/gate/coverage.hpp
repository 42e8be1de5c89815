#pragma once

#include <functional>

#include "gate/inputs.hpp"
#include "gate/recorder.hpp"

namespace ods::gate {

// What a survey must look at. Each needs `facts` to have a survey, which may be empty, and asks only for what
// that lacks. A view can lead to more, so ask again until nothing is left.

/// To decide for the selected nodes.
[[nodiscard]] SurveyRequest needed_to_plan(const Facts& facts, const Environment& recorded,
                                           const NodeSet& selected);

/// To seal what a run built, and to see what changed while it ran.
[[nodiscard]] SurveyRequest needed_to_record(const Facts& facts, const Environment& recorded, const Run& run);

/// Measures all that `needed_to_plan` covers, and leaves the results in `inputs`.
void measure_for(Inputs& inputs, const Facts& facts, const Environment& recorded, const NodeSet& selected);

/// Adds what shows whether the next run of each node that was built would change its rows again.
void ask_for_faulty_keys(SurveyRequest& request, const Facts& facts, const Environment& recorded,
                         const std::function<std::vector<KeyFaults>(const Node&)>& faults_of);

[[nodiscard]] bool is_empty(const SurveyRequest& request);

}  // namespace ods::gate
