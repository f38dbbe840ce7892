#pragma once

#include <optional>

#include "harness/matrix/json.hpp"

namespace tally {

// What `verify` and `bench` ask of their workers.
struct WorkerSettings {
  std::optional<int> device;  // one that is named must be usable
  bool require_gpu = false;
  double timeout_seconds = 30;
};

// Chooses the device for this process's workers, and tests it in one of them. Returns its keys for a results
// file's context, with no_gpu_reason if it is unusable. Throws InputError if it was required.
Json probe_gpu(const WorkerSettings& settings);

}  // namespace tally
