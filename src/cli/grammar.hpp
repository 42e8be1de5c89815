#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"

namespace ods::cli {

/// A flag or positional argument, in a form that both the parser and shell completion read.
struct Option {
  std::string_view names;       ///< `-s,--select`, or a bare name for a positional argument.
  std::string_view value_name;  ///< Empty for a switch.
  std::string_view help;
  std::function<void(Arguments&, const std::string&)> store;  ///< Throws `Error` for a bad value.
  std::vector<std::string> choices{};
  bool is_required = false;

  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
};

struct Command {
  std::string_view name;
  std::string_view help;
  std::string_view examples;
  Answer (*run)(const Arguments&);
  std::vector<Option> (*options)();
};

/// The commands under `ods state`.
[[nodiscard]] std::span<const Command> all_commands();

}  // namespace ods::cli
