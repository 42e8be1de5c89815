#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ods::select {

enum class Method : std::uint8_t {
  Fqn,
  Tag,
  Path,
  File,
  Package,
  Group,
  Source,
  Exposure,
  ResourceType,
  Config
};

/// One `[@][[n]+][method:]value[+[n]]`.
struct Atom {
  Method method = Method::Fqn;
  std::string config_key;
  std::string value;
  std::size_t ancestor_depth = 0;
  std::size_t descendant_depth = 0;
  bool with_descendants_ancestors = false;  ///< `@`.

  [[nodiscard]] bool climbs() const { return ancestor_depth > 0 || with_descendants_ancestors; }
};

/// Throws `Error` for bad syntax or an unsupported method.
[[nodiscard]] Atom parse_atom(std::string_view text);

}  // namespace ods::select
