// Sizing and launching kernels, with every launch checked.
#pragma once

#include <algorithm>

#include "harness/api/cuda/check.cuh"
#include "harness/api/variant.hpp"

namespace tally {

struct Grid {
  dim3 blocks;
  dim3 threads;
  u64 shared_bytes = 0;
  // Start before the previous kernel of the stream has ended: see Residency::overlapped.
  bool overlap = false;
};

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Grid& grid, Stream stream, const Arguments&... arguments) {
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{grid.blocks, grid.threads, grid.shared_bytes,
                                  stream,      &overlap,     grid.overlap ? 1U : 0U};
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "a kernel launch");
}

// A thread for each of `count` elements.
inline Grid grid_over(u64 count) {
  constexpr u32 threads = 256;
  return {static_cast<u32>(std::max<u64>(1, ceil_div(count, threads))), threads};
}

// How a kernel fills the device with a given block. Made once, in a variant's constructor.
struct Residency {
  u32 blocks = 0;  // that run at once
  u32 threads = 0;
  u64 shared_bytes = 0;
  // Built for sm_90 or later, where a kernel can start early and wait_for_previous_kernel() later.
  bool can_overlap = false;

  template <class Kernel>
  Residency(Kernel kernel, u64 block_threads, u64 block_shared_bytes, const DeviceLimits& device)
      : threads(static_cast<u32>(block_threads)), shared_bytes(block_shared_bytes) {
    cudaFuncAttributes attributes{};
    TALLY_CUDA(cudaFuncGetAttributes(&attributes, kernel));
    const u64 room = device.shared_bytes - attributes.sharedSizeBytes;
    if (shared_bytes > room) {
      const bool round_alike = shared_bytes - room < 128;
      const auto amount = [&](u64 bytes) {
        return round_alike ? std::to_string(bytes) + " B" : format_bytes(bytes);
      };
      throw Refusal("a block needs " + amount(shared_bytes) + " of shared memory, and the device has " +
                    amount(room));
    }
    // The most, not this instance's need: the attribute is the kernel's, which instances share.
    TALLY_CUDA(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(room)));
    int each = 0;
    TALLY_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, static_cast<int>(threads),
                                                             shared_bytes));
    if (each == 0)
      throw Refusal("a block of " + std::to_string(threads) + " threads does not fit the device");
    blocks = static_cast<u32>(each) * device.multiprocessors;
    can_overlap = attributes.ptxVersion >= 90;
  }

  // At most one wave of blocks, and fewer where each would get less than `least_each` items.
  Grid grid_for(u64 items, u64 least_each) const {
    return {static_cast<u32>(std::clamp<u64>(ceil_div(items, least_each), 1, blocks)), threads, shared_bytes};
  }

  // A long block alone on a multiprocessor keeps memory as busy as two, and leaves half as much to merge.
  Residency one_each(const DeviceLimits& device) const {
    Residency fewer = *this;
    fewer.blocks = device.multiprocessors;
    return fewer;
  }

  // For a kernel that calls wait_for_previous_kernel() before it touches what that one writes.
  Grid overlapped(Grid grid) const {
    grid.overlap = can_overlap;
    return grid;
  }
};

inline Tunable block_size(i64 standard) { return {"block", standard, {64, 128, 256, 512, 1024}}; }

// In a short kernel: lets the next one start now, if it was launched with Grid::overlap.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// In that next kernel: returns once the previous one has ended and its writes can be seen.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace tally
