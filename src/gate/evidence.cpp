#include "gate/evidence.hpp"

namespace ods::gate {

std::optional<Reason> doubt_about(const Measurement* measured, const SourceState* recorded, Instant when,
                                  Duration max_age) {
  if (measured == nullptr) return Reason::SourceUnmeasured;
  if (when - measured->taken_after > max_age) return Reason::EvidenceTooOld;
  if (recorded != nullptr && measured->taken_after < recorded->measured_at) return Reason::EvidenceOutOfOrder;
  // A row dated far ahead stays the maximum whatever is loaded after it.
  if (measured->taken_after > when + kClockSkew ||
      measured->newest_row > measured->taken_after + std::chrono::days{1}) {
    return Reason::EvidenceInFuture;
  }
  return std::nullopt;
}

void remember(Environment& environment, const std::string& source, const Measurement& measured,
              bool is_planned) {
  const SourceState* known = find_in(environment.sources, source);
  const Instant changed_at =
      known != nullptr && known->data == measured.data ? known->changed_at : measured.taken_after;
  environment.sources[source] = {measured.data, measured.taken_after, changed_at, is_planned};
}

bool is_other_warehouse(const Evidence& evidence, const Environment& environment) {
  const auto& survey = evidence.survey;
  return survey && environment.warehouse && survey->warehouse != *environment.warehouse &&
         !survey->is_outdated_by(environment.last_run_at);
}

}  // namespace ods::gate
