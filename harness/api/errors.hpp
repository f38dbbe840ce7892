// What can go wrong, by who is to blame. The type decides a cell's status and the exit code.
#pragma once

#include <stdexcept>
#include <string>

#include "harness/api/escape.hpp"
#include "harness/api/messages.hpp"
#include "harness/api/units.hpp"

namespace tally {

// The user's flags or files are at fault: exit 2.
struct InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

// The work cannot be done here, through nobody's fault: the cell is skipped.
struct Unavailable : std::runtime_error {
  using runtime_error::runtime_error;
};

// Thrown by a variant's constructor for a shape that it does not take.
struct Refusal : Unavailable {
  explicit Refusal(const std::string& why) : Unavailable("refuses this shape: " + why) {}
};

struct OutOfMemory : Unavailable {
  static constexpr const char* opening = "too little ";  // of its message

  OutOfMemory(const std::string& kind, u64 needed, u64 available)
      : Unavailable(opening + kind + " memory: needs " + format_bytes(needed) + ", " +
                    format_bytes(available) + " available") {}
};

// A CUDA call failed, and the context may be unusable: the cell has crashed.
struct DeviceError : std::runtime_error {
  using runtime_error::runtime_error;
};

// A variant gave a wrong answer, or wrote where it must not.
struct Wrong : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace tally
