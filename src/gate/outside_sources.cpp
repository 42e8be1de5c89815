#include "gate/outside.hpp"

namespace ods::gate {
namespace {

void put_in_doubt(Input& input, Reason reason, const Node& source, std::string detail = {}) {
  input.version.data.reset();
  input.data_change = {source.unique_id, kThisRun};
  input.doubt = Decision(Action::Build, reason, source.unique_id, std::move(detail));
}

std::string error_of(const Catalog& catalog, const std::string& probe, std::string_view setting) {
  const std::string* error = find_in(catalog.survey().failures, probe);
  return error != nullptr ? ", as its " + std::string(setting) + " failed: " + *error
                          : "; the survey did not cover it";
}

}  // namespace

std::optional<Reason> doubt_about(const Freshness* measured, const InputState* known, const Moment& moment) {
  if (measured == nullptr) return Reason::SourceUnmeasured;
  if (const auto doubt =
          doubt_about(measured->taken_after,
                      known != nullptr ? std::optional(known->measured_at) : std::nullopt, moment)) {
    return doubt;
  }
  return hides_later_rows(measured->newest_row, measured->taken_after)
             ? std::optional(Reason::EvidenceInFuture)
             : std::nullopt;
}

Input Outside::source(const Node& node, const Code& code) {
  Input input = catalog_ != nullptr ? source_by_survey(node, code) : source_by_freshness(node);
  if (catalog_ == nullptr && !code.traits->relation.empty()) {
    relation(code.traits->relation);  // For `was_read`.
    if (changing_.all_outside || changing_.relations.contains(code.traits->relation)) {
      input.version.data.reset();
      input.data_change = {node.unique_id, kThisRun};
    }
  }
  // People know a source by its name in the project.
  for (std::string_view* name : {&input.code_change.name, &input.data_change.name}) {
    if (*name == code.traits->relation) *name = node.unique_id;
  }
  if (input.doubt && input.doubt->subject == code.traits->relation) input.doubt->subject = node.unique_id;
  return input;
}

Input Outside::source_by_freshness(const Node& node) {
  const Freshness* measured = find_in(evidence_.freshness, node.unique_id);
  const InputState* known = find_in(recorded_.inputs, node.unique_id);
  if (const auto doubt = doubt_about(measured, known, moment_)) {
    return in_doubt(*doubt, node.unique_id, "; give it a loaded_at_field and thresholds, or use a survey");
  }
  const bool is_known = known != nullptr && known->version == measured->data;
  return {.version = {CodeHash{}, measured->data},
          .data_change = {node.unique_id, is_known ? known->changed_at : kThisRun},
          .weakly_measured = node.unique_id};
}

Input Outside::source_by_survey(const Node& node, const Code& code) {
  Input input = code.traits->relation.empty() ? in_doubt(Reason::UndeclaredTable, node.unique_id)
                                              : relation(code.traits->relation);
  const InputState* known = catalog_->last_known(node.unique_id);
  const SourceProbes none;
  const SourceProbes& probes = code.traits->probes ? *code.traits->probes : none;
  if (!input.exists) {
    catalog_->note(node.unique_id).needs_rows_read = false;
    return input;
  }
  if (doubt_about_survey_) return input;

  const bool is_unseen = input.doubt && input.doubt->reason == Reason::WarehouseUnseen;
  if (!is_unseen) {
    add_row_probe(input, node, code);
  } else if (probes.rows && known != nullptr && known->needs_rows_read) {
    catalog_->answer(node.unique_id + " rows", *probes.rows);
  }
  if (!probes.query) return input;
  if (probes.query_may_write) {
    put_in_doubt(input, Reason::SourceUnmeasured, node,
                 ", as rendering its loaded_at_query can run statements");
    return input;
  }
  const ProbeAnswer* answer = catalog_->answer(node.unique_id, *probes.query);
  if (answer == nullptr) {
    if (!is_unseen) {
      put_in_doubt(input, Reason::SourceUnmeasured, node,
                   error_of(*catalog_, node.unique_id, "loaded_at_query"));
    }
  } else if (!input.weakly_measured.empty() &&
             hides_later_rows(answer->newest, catalog_->survey().taken_at)) {
    put_in_doubt(input, Reason::EvidenceInFuture, node);
  } else {
    mix(input.version.data, answer->row);
  }
  return input;
}

void Outside::add_row_probe(Input& input, const Node& node, const Code& code) {
  const Survey& survey = catalog_->survey();
  const bool has_version = !input.doubt;
  // Where versions come from metadata alone, the field also checks that they move.
  const bool is_wanted = code.traits->probes && code.traits->probes->rows &&
                         (!has_version || (code.traits->probes->has_field && !survey.traits.scans_are_free));
  catalog_->note(node.unique_id).needs_rows_read = is_wanted;
  if (!is_wanted) {
    if (!has_version) put_in_doubt(input, Reason::SourceUnmeasured, node, "; give it a loaded_at_field");
    return;
  }

  const std::string probe = node.unique_id + " rows";
  const ProbeAnswer* answer = catalog_->answer(probe, *code.traits->probes->rows);
  if (answer == nullptr) {
    if (!has_version) {
      put_in_doubt(input, Reason::SourceUnmeasured, node, error_of(*catalog_, probe, "loaded_at_field"));
    }
    return;
  }
  const InputState* known = catalog_->last_known(node.unique_id);
  catalog_->note_version(node.unique_id, answer->row);
  const Instant changed_at = catalog_->note(node.unique_id).changed_at;
  if (!has_version) {
    input.version.data = answer->row;
    input.doubt.reset();
    input.data_change = {node.unique_id, changed_at};
    input.weakly_measured = node.unique_id;
    if (hides_later_rows(answer->newest, survey.taken_at)) {
      put_in_doubt(input, Reason::EvidenceInFuture, node);
    }
    return;
  }
  mix(input.version.data, answer->row);

  const InputState* table = catalog_->last_known(code.traits->relation);
  const Observation* seen = find_in(survey.relations, code.traits->relation);
  const bool field_moved = known != nullptr && known->needs_rows_read && known->version != answer->row &&
                           !code.traits->probes->column.empty() && !code.traits->probes->is_filtered;
  // A load between the two readings of the last survey would show in one of them only.
  if (field_moved && table != nullptr && seen != nullptr && seen->signals.metadata &&
      seen->signals.metadata == table->signals.metadata && seen->altered_at < known->measured_at) {
    stuck_version_ = code.traits->relation;
  }
}

}  // namespace ods::gate
