#pragma once

#include <optional>
#include <string_view>

#include "dbt/code/effects.hpp"

namespace ods::dbt {

// What dbt's own names can do. These are allow-lists: a name that none of them has is not trusted.

/// A word of Jinja's grammar, or a name whose value follows from its arguments and the node's key.
[[nodiscard]] bool is_pure_name(std::string_view name);

/// A name of the context that can lead to anything.
[[nodiscard]] bool is_open_ended(std::string_view name);

/// Empty for a method that is pure.
[[nodiscard]] std::optional<Effect> effect_of_adapter_method(std::string_view method);

/// An attribute of `model` that the node's key covers.
[[nodiscard]] bool is_keyed_attribute(std::string_view attribute);

/// Whether it is one that users fill in and that no key covers.
[[nodiscard]] bool is_descriptive_attribute(std::string_view attribute);

/// For those of dbt's own macros whose text would make them seem to do more than they do.
[[nodiscard]] std::optional<Effects> known_effects_of_macro(std::string_view name);

/// The one of dbt's flags that such a macro gives.
[[nodiscard]] std::optional<std::string_view> flag_read_by_macro(std::string_view name);

}  // namespace ods::dbt
