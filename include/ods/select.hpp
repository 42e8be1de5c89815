#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ods/project.hpp"
#include "ods/read.hpp"

namespace ods {

struct Selection {
  NodeSet nodes;
  std::vector<std::string> unmatched;  ///< Terms of `select` that matched no node.
};

/// dbt's `--select` and `--exclude`. Unlike dbt, it never adds a model's tests by itself.
class Selector {
 public:
  /// Without `select`, everything is selected. Throws `Error` for bad syntax or an unsupported method.
  explicit Selector(std::span<const std::string> select, std::span<const std::string> exclude = {});
  Selector() : Selector({}, {}) {}

  /// Asks for what `match` will look at. Call it before reading the project.
  void add_needs(Needs& needs) const;

  [[nodiscard]] bool takes_everything() const;

  [[nodiscard]] Selection match(const Project& project) const;

 private:
  struct Terms;
  std::shared_ptr<const Terms> terms_;
};

}  // namespace ods
