// The CPU champion's arithmetic on points, a batch at a time, so that it runs in SIMD. Only the additions to
// a table are left to scalar code.
#pragma once

#include <tuple>

#include "variants/grid_binning/detail/tiling.hpp"

namespace tally::grid_binning {

// The arrays are uninitialised, since clearing them would cost as much as filling them. Past `count` they
// hold leftovers.
struct alignas(64) PointBatch {
  static constexpr u32 room = 128;  // so that it takes a third of L1

  double places[most_dims][room];  // in steps from a table's first cell
  double weights[room];            // not finite for a rejected point
  u32 cells[room];                 // each point's lowest corner in the table
  // Row r is the corners 2r and 2r + 1 of each point, which are neighbours along the last axis.
  double shares[1 << (most_dims - 1)][2 * room];
  u32 count;
};

template <class T, u32 Dims>
struct BatchFunctions {
  // Fills the batch as for a grid that is not periodic. Returns whether any point was off the grid.
  bool (*place)(const Setup& setup, const Points<T, Dims>& points, PointBatch& batch);
  // From places on the grid to places in tiles, and back into a batch, after the points that it has.
  void (*pack)(Tiling<T, Dims> tiling, const PointBatch& batch, Tiled<T, Dims>* to);
  void (*unpack)(Tiling<T, Dims> tiling, const Packed<T, Dims>* points, u64 count, PointBatch& batch);
  // Finds the cells in a table of these extents, and the shares of the weights times `scale`. Returns how
  // many points were rejected, whose shares are zero.
  u32 (*share)(Span<const u32> extents, Scale scale, PointBatch& batch);
};

using AllBatchFunctions =
    std::tuple<BatchFunctions<float, 1>, BatchFunctions<float, 2>, BatchFunctions<float, 3>,
               BatchFunctions<double, 1>, BatchFunctions<double, 2>, BatchFunctions<double, 3>>;
// For this CPU's instruction set.
AllBatchFunctions best_batch_functions();

template <class T, u32 Dims>
const BatchFunctions<T, Dims>& simd() {
  static const auto functions = std::get<BatchFunctions<T, Dims>>(best_batch_functions());
  return functions;
}

}  // namespace tally::grid_binning
