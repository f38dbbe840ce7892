// The boundary with C: exceptions stop here, and become a status and a message.
#pragma once

#include <stdexcept>

#include "library/include/tallybench/tallybench.h"

namespace tally::library {

// For the statuses that no type in harness/api/errors.hpp stands for.
struct Failure : std::runtime_error {
  Failure(tallybench_status status, const std::string& message) : runtime_error(message), status(status) {}

  tallybench_status status;
};

// Call it in a catch block. It also sets this thread's message.
tallybench_status status_of_exception() noexcept;

template <class Work>
tallybench_status guarded(const Work& work) noexcept {
  try {
    work();
    return TALLYBENCH_OK;
  } catch (...) {
    return status_of_exception();
  }
}

}  // namespace tally::library
