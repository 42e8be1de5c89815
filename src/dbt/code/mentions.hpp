#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dbt/code/effects.hpp"
#include "gate/survey.hpp"

namespace ods::dbt {

// The names of values in Jinja's context, as reasons give them. One that ends in `*` stands for all of a
// kind.
inline constexpr std::string_view kVar = "var ";
inline constexpr std::string_view kEnvVar = "env_var ";
inline constexpr std::string_view kSource = "source ";
inline constexpr std::string_view kTarget = "target.";
inline constexpr std::string_view kFlag = "flags.";

/// The names that a project adds to Jinja's context.
struct Vocabulary {
  gate::Names macros;
  gate::Names packages;
  bool has_known_context = false;  ///< This dbt has no name that ods lacks, so any other is undefined.
};

/// What one text names. It goes by names alone, whichever branch they are in, so it errs toward too much.
struct Mentions {
  gate::Names macros;  ///< `name`, or `package.name`.
  gate::Names dispatched;
  gate::Names values;
  Effects effects;
};

/// Whatever is not known to be pure is `Effects::unknown`.
[[nodiscard]] Mentions find_mentions(std::string_view jinja, const Vocabulary& vocabulary);

}  // namespace ods::dbt
