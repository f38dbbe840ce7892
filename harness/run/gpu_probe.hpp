#pragma once

#include <optional>
#include <string>

#include "harness/record/json.hpp"

namespace tally {

struct GpuRequest {
  std::optional<int> index;  // naming a device requires it
  bool required = false;
};

struct Gpu {
  Json context;         // its keys of a results file's context
  std::string missing;  // why there is none, or ""
};

// Chooses the device for this process's workers, and has one of them try it. Throws InputError if
// a GPU is required and none is usable.
Gpu probe_gpu(const GpuRequest& request);

}  // namespace tally
