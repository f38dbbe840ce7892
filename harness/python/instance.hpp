// A Python variant as an Instance, which the harness treats like any other.
#pragma once

#include "harness/api/problem.hpp"

namespace tally::python {

// The variant raised an exception.
struct Raised : std::runtime_error {
  Raised(const std::string& what, std::vector<std::string> lines)
      : runtime_error(what), traceback(std::move(lines)) {}

  std::vector<std::string> traceback;
};

// Imports the file, if this process has not, and constructs its class. Throws Unavailable or Raised.
std::unique_ptr<Instance> construct(const std::string& file, const Variant& variant, const AnySetup& setup,
                                    u64 capacity, Resources& resources);

}  // namespace tally::python
