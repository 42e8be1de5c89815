#include "gate/input_changes.hpp"

#include <algorithm>

namespace ods::gate {
namespace {

bool has_same_names(std::span<const NamedInput> inputs, std::span<const NamedVersion> recorded) {
  return std::ranges::equal(inputs, recorded, {}, &NamedInput::name, &NamedVersion::name);
}

}  // namespace

std::optional<Decision> from_upstream_code(std::span<const NamedInput> inputs, const Build& last) {
  if (!has_same_names(inputs, *last.inputs)) return Decision(Action::Build, Reason::UpstreamChanged);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = *inputs[i].input;
    // What could not be looked at is new data, as its columns are likely to be as they were.
    const bool is_unseen =
        input.doubt && input.doubt->reason == Reason::WarehouseUnseen && input.code_change.name.empty();
    if (is_unseen || is_same(input.version.code, last.inputs->at(i).version.code)) continue;
    const Change& change = input.code_change;
    return Decision(Action::Build, change.columns.empty() ? Reason::UpstreamChanged : Reason::ColumnsChanged,
                    change.name.empty() ? inputs[i].name : change.name, std::string(change.columns));
  }
  return std::nullopt;
}

std::optional<Decision> from_new_data(std::span<const NamedInput> inputs, const Build& last) {
  const Change* latest = nullptr;
  std::optional<Decision> unrecorded;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = *inputs[i].input;
    const auto& read = last.inputs->at(i).version.data;
    if (is_same(input.version.data, read)) continue;
    if (input.doubt) return input.doubt;
    if (!read && input.version.data) {
      unrecorded.emplace(Action::Build, Reason::InputsUnrecorded, inputs[i].name);
    } else if (latest == nullptr || input.data_change.at > latest->at) {
      latest = &input.data_change;
    }
  }
  return latest != nullptr ? Decision(Action::Build, Reason::NewData, latest->name) : unrecorded;
}

std::optional<std::string_view> without_new_data(std::span<const NamedInput> quorum, const Build& last) {
  // The names differ when it was last built under `any`. Then each may have new data.
  if (!has_same_names(quorum, last.traces->quorum)) return std::nullopt;
  for (std::size_t i = 0; i < quorum.size(); ++i) {
    if (is_same(quorum[i].input->version.data, last.traces->quorum[i].version.data)) return quorum[i].name;
  }
  return std::nullopt;
}

std::vector<NamedVersion> versions_of(std::span<const NamedInput> inputs) {
  std::vector<NamedVersion> versions;
  versions.reserve(inputs.size());
  for (const auto& [name, input] : inputs) versions.push_back({std::string(name), input->version});
  return versions;
}

}  // namespace ods::gate
