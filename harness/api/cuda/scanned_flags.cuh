// One flag per position, and their exclusive prefix sum by CUB. This header is slow to compile.
#pragma once

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "harness/api/cuda/check.cuh"
#include "harness/api/resources.hpp"

namespace tally {

class ScannedFlags {
 public:
  ScannedFlags(u64 most, Resources& resources)
      : flags_(resources.buffer<u8>(most + 1)), counts_(resources.buffer<u32>(most + 1)) {
    workspace_ = resources.buffer<std::byte>(scan(most, nullptr));
  }

  u8* flags() const { return flags_.data(); }
  // After scan(count), entry i is the sum of the flags before flag i, up to i = count.
  const u32* counts() const { return counts_.data(); }

  // While the workspace is null, CUB only reports the size that it needs.
  std::size_t scan(u64 count, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceScan::ExclusiveScan(workspace_.data(), bytes, flags_.data(), counts_.data(),
                                              cuda::std::plus<u32>{}, u32{0}, static_cast<int>(count + 1),
                                              stream));
    return bytes;
  }

 private:
  Buffer<u8> flags_;
  Buffer<u32> counts_;
  Buffer<std::byte> workspace_;
};

}  // namespace tally
