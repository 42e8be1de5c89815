#pragma once

#include <stdexcept>

namespace ods {

/// Why there is no answer. The message names the file, the cause and, where there is one, the next step.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ods
