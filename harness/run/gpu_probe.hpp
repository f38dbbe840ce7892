#pragma once

#include <optional>
#include <string>

#include "harness/matrix/json.hpp"

namespace tally {

struct GpuRequest {
  std::optional<int> index;  // a device that is named must be usable
  bool required = false;
};

struct Gpu {
  Json context;         // the GPU's keys in a results file's context
  std::string missing;  // why there is none, or ""
};

// Chooses the device for this process's workers, and tests it in one of them. Throws InputError if a GPU is
// required and none is usable.
Gpu probe_gpu(const GpuRequest& request);

}  // namespace tally
