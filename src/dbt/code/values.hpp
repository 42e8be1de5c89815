#pragma once

#include <optional>

#include "dbt/code/context.hpp"
#include "dbt/code/found_by_name.hpp"
#include "dbt/code/templates.hpp"

namespace ods::dbt {

/// Hashes what a reach leads to.
class Values {
 public:
  /// The hashes of a reach's macros and of the values that it reads. Either is the same in any order.
  struct Hashes {
    Hash macros = 0;
    Hash values = 0;
    bool lacks_value = false;  ///< The survey was not asked for one of its environment variables.
  };

  Values(const Templates& templates, const Context* context);

  [[nodiscard]] Hashes of_parts(const Reach& reach) const;

  /// What `effects` let a node read besides: itself as declared, the graph, the catalog.
  [[nodiscard]] Hashes of_effects(const Effects& effects, NodeIndex node, gate::Ingredients& named);

  /// The settings that every statement runs under.
  [[nodiscard]] Hash of_target(gate::Ingredients& named) const;
  [[nodiscard]] Hash of_dbt(gate::Ingredients& named) const;

  [[nodiscard]] const sql::HiddenCalls& hidden_calls() const { return hidden_calls_; }
  [[nodiscard]] std::vector<gate::Ingredient> take_ingredients() && { return std::move(ingredients_); }

 private:
  /// An ingredient that is not among the parts.
  struct Common {
    Hash hash = 0;
    std::optional<std::uint32_t> position;

    /// Returns its hash.
    Hash add_to(gate::Ingredients& named) const;
  };

  /// Of all the parts before one, so that a range of them takes one subtraction.
  struct Sums {
    Hash macros = 0;
    Hash values = 0;
    std::size_t lacking = 0;
  };

  Common add_common(std::string name, Hash hash);
  [[nodiscard]] Hash of_found_by_name(NodeIndex node);
  [[nodiscard]] std::optional<Hash> value_of(const Part& part) const;

  const Templates& templates_;
  const Context* context_;
  gate::ByName<Hash> sources_;
  std::vector<gate::Ingredient> ingredients_;
  std::vector<Sums> sums_ = std::vector<Sums>(1);
  Common dbt_;
  Common target_;
  Common session_;
  Common ods_;
  sql::HiddenCalls hidden_calls_;
  Common graph_;
  Common all_templates_;
  Common catalog_;
  std::optional<FoundByName> found_by_name_;
  std::vector<Hash> own_columns_;
  Hash all_own_columns_ = 0;
};

}  // namespace ods::dbt
