#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/graph.hpp"
#include "dbt/code/settling.hpp"
#include "gate/outside.hpp"

namespace ods::dbt {

/// Gathers readings into one node's footprint, leaving out its own relations and its parents'.
class FootprintBuilder {
 public:
  FootprintBuilder(const Templates& templates, const gate::Codebase& code, AncestorFinder& ancestors,
                   NodeIndex node, const gate::Survey* survey);

  void add_names(const sql::Reading& reading);
  void add_whole(const sql::Reading& reading);

  /// SQL whose answer goes into the node's rows.
  void add_query(const sql::Reading& reading);

  /// A statement of a hook, or of a query that the template ran.
  void add_statement(const sql::Reading& reading, bool precedes_build);

  /// Adds what the functions that its statements create read, and what those that they call write.
  void follow_functions();

  /// The tables that its queries read and its hooks write to.
  [[nodiscard]] std::vector<std::string> reads_back() const;

  /// Whether it names a view or function of the warehouse's own that gives random values.
  [[nodiscard]] bool names_draws(gate::Outside& outside) const;

  [[nodiscard]] gate::Footprint finish() &&;

  gate::Footprint footprint;
  OwnRows own_rows;
  gate::Names clears;
  gate::Names renews;  ///< The tables into which it puts a stamp or a random value of its own making.
  bool may_pass_stamps = true;  ///< Those of its inputs.

 private:
  void add_writes(const sql::Reading& reading);
  /// What a statement changes, apart from what it reads.
  void add_effects(const sql::Reading& reading);
  void add_triggers();
  [[nodiscard]] bool is_self(std::string_view name) const;
  [[nodiscard]] bool has_self(std::span<const std::string> names) const;
  [[nodiscard]] bool is_own(std::string_view name) const;
  [[nodiscard]] bool is_declared(std::string_view name);

  const Templates& templates_;
  const Project& project_;
  const gate::Codebase& code_;
  AncestorFinder& ancestors_;
  const gate::Survey* survey_;
  NodeIndex node_;
  const std::string& self_;
  std::optional<std::vector<NodeIndex>> inlined_;
  gate::Names reads_;
  gate::Names queried_;
  gate::Names writes_;
  gate::Names resets_;
  gate::Names functions_;
  gate::Names set_off_;  ///< The functions and triggers of its statements that have yet to be followed.
  gate::Names bodies_;
  bool moves_search_path_ = false;
};

}  // namespace ods::dbt
