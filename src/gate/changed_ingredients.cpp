#include "gate/changed_ingredients.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace ods::gate {

ChangedIngredients::ChangedIngredients(const Codebase& code, const Environment& recorded) : code_(code) {
  for (std::uint32_t position = 0; position < code.ingredients.size(); ++position) {
    const Ingredient& ingredient = code.ingredients[position];
    const IngredientState* known = find_in(recorded.ingredients, ingredient.name);
    const bool is_as_known = known != nullptr && known->hash == ingredient.hash;
    latest_first_.push_back({is_as_known ? known->changed_at : Instant::max(), position});
  }
  std::ranges::sort(latest_first_, std::greater(), &Change::at);
}

std::string ChangedIngredients::name(const Ingredients& used, const Build& last,
                                     std::string_view otherwise) const {
  std::vector<std::string_view> names;
  for (const auto [at, position] : latest_first_) {
    if (at <= last.finished_at) break;
    if (used.contains(position)) names.emplace_back(code_.ingredients[position].name);
  }
  std::ranges::sort(names);
  return names.empty() ? std::string(otherwise) : list_some(names, 3);
}

}  // namespace ods::gate
