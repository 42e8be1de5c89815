#pragma once

#include <doctest/doctest.h>

#include <string>

#include "ods/error.hpp"

namespace ods::test {

/// Whether `action` throws an `Error` whose message holds `cause`.
template <class Action>
bool fails_with(Action action, std::string_view cause) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (message.contains(cause)) return true;
    MESSAGE("it failed with: " << message);
  }
  return false;
}

}  // namespace ods::test
