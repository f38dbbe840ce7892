// The plain loop of `serial` and `openmp`.
#pragma once

#include <algorithm>

#include "variants/grid_binning/points.hpp"

namespace tally::grid_binning {

// Clears the bins, adds the points to them, and returns how many it rejected.
template <class T, u32 Dims>
u64 bin_points(const Setup& setup, const Points<T, Dims>& points, Span<double> bins) {
  std::ranges::fill(bins, 0.0);
  u64 rejected = 0;
  for (u64 i = 0; i < points.size(); ++i) {
    Located<Dims> at;
    if (!locate(setup, points[i], at)) {
      ++rejected;
      continue;
    }
#pragma GCC unroll 8
    for (u32 corner = 0; corner < 1U << Dims; ++corner)
      bins[cell_of(setup, at.below, corner)] += share_of(at, corner);
  }
  return rejected;
}

}  // namespace tally::grid_binning
