#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gate/catalog.hpp"
#include "gate/input.hpp"

namespace ods::gate {

/// What a run changes, or changed, behind the back of the graph.
struct Changing {
  Names relations;
  /// An `on-run-start` hook may write to anything that the project does not build.
  bool all_outside = false;
};

/// Measures the inputs that no recorded build accounts for: sources, and the relations and functions that SQL
/// names. It follows views and function bodies down to tables.
class Outside {
 public:
  /// `catalog` is null if there is no survey.
  Outside(Catalog* catalog, const Evidence& evidence, const Codebase& code, const Environment& recorded,
          const Moment& moment, const Changing& changing);

  Input source(const Node& node, const Code& code);

  /// By its full name. One that does not exist is a state like any other.
  const Input& relation(std::string_view name);

  /// A relation as SQL names it, or a function if `kCall` follows. A relation must exist, since it was read.
  const Input& named(std::string_view name, std::string_view home = {});

  /// Why the survey as a whole cannot be relied on.
  [[nodiscard]] std::optional<Reason> doubt_about_survey() const { return doubt_about_survey_; }

  [[nodiscard]] bool was_read(std::string_view relation) const { return relations_.contains(relation); }

  /// A source whose `loaded_at_field` has moved while its metadata has not.
  [[nodiscard]] const std::string& stuck_version() const { return stuck_version_; }

 private:
  static constexpr std::size_t kNoRing = SIZE_MAX;

  void close();
  Input source_by_freshness(const Node& node);
  Input source_by_survey(const Node& node, const Code& code);
  void add_row_probe(Input& input, const Node& node, const Code& code);
  Input measure(std::string_view name);
  Input measure_function(std::string_view name);
  Input measure_view(std::string_view name, const Observation& view);
  Input follow(std::string_view name, std::span<const std::string> definitions);
  Input unseen(std::string_view name);
  void note_columns(Input& input, std::string_view name, const Observation& seen);

  Catalog* catalog_;
  const Evidence& evidence_;
  const Codebase& code_;
  const Environment& recorded_;
  Moment moment_;
  const Changing& changing_;
  Input login_;
  std::optional<Reason> doubt_about_survey_;
  ByName<Input> relations_;
  ByName<Input> by_written_name_;
  std::vector<std::string_view> open_;  ///< What is being measured, outermost first.
  std::size_t ring_start_ = kNoRing;    ///< The outermost of those that something inside it has led back to.
  /// Keys of the two maps that were measured inside such a ring, and so may lack what its start reads. They
  /// are measured again if they are asked for once it has closed.
  Names in_ring_;
  Names partial_;
  std::string stuck_version_;
};

/// Why what `dbt source freshness` found for a source cannot be used. `measured` may be null.
[[nodiscard]] std::optional<Reason> doubt_about(const Freshness* measured, const InputState* known,
                                                const Moment& moment);

}  // namespace ods::gate
