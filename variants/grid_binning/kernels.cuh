// What the simple GPU variants share.
#pragma once

#include "harness/api/cuda/prepare.cuh"
#include "variants/grid_binning/points.hpp"

namespace tally::grid_binning {

inline void clear_output(Output& output, Stream stream) {
  TALLY_CUDA(cudaMemsetAsync(output.bins.data(), 0, output.bins.bytes().size(), stream));
  reset(output.rejected.span(), 0, stream);
}

// Calls `add(cell, share)` for each share of a point that is not zero. Returns 1 if the point is rejected.
template <class T, u32 Dims, class Add>
__device__ u32 for_each_share(const Setup& setup, const Point<T, Dims>& point, const Add& add) {
  Located<Dims> at;
  if (!locate(setup, point, at)) return 1;
#pragma unroll
  for (u32 corner = 0; corner < 1U << Dims; ++corner) {
    if (const double share = share_of(at, corner); share != 0) add(cell_of(setup, at.below, corner), share);
  }
  return 0;
}

}  // namespace tally::grid_binning
