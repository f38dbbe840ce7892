#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/api/errors.hpp"

namespace tally::datasets {

// Throws InputError with a formatted message.
template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace tally::datasets
