#pragma once

#include <algorithm>

#include "harness/machine/device.hpp"
#include "harness/machine/host.hpp"

namespace tally::device {

// How many bytes can still be allocated, given what cudaMemGetInfo calls free. On an integrated GPU, CUDA
// counts the page cache as used, although an allocation would evict it.
inline u64 allocatable_bytes(const Description& gpu, u64 unused_bytes) {
  return gpu.integrated ? std::min(host::available_memory(), gpu.memory_bytes) : unused_bytes;
}

}  // namespace tally::device
