// Privatization: each block adds to its own grid of doubles in shared memory, and merges it by global
// atomics. Double atomics on shared memory are compare-and-swap loops, which repeat when lanes share a cell.
// The grid must fit there, so it suits only short axes in two and three dimensions.

#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

template <class T, u32 Dims>
__global__ void __launch_bounds__(1024)
    bin_in_block(Setup setup, Points<T, Dims> points, double* bins, u64* rejected) {
  auto* const grid = shared_memory<double>();
  for (const u32 cell : block_stride(setup.cells())) grid[cell] = 0;
  __syncthreads();
  u64 off_grid = 0;
  for (const u64 i : grid_stride(points.size()))
    off_grid +=
        for_each_share(setup, points[i], [&](u32 cell, double share) { atomicAdd(&grid[cell], share); });
  __syncthreads();
  for (const u32 cell : block_stride(setup.cells())) {
    if (grid[cell] != 0) atomicAdd(&bins[cell], grid[cell]);
  }
  add_from_warp(rejected, off_grid);
}

template <class T, u32 Dims>
struct SharedPrivate {
  Setup setup;
  Residency residency;

  SharedPrivate(const Setup& given, u64 /*capacity*/, Resources& resources)
      : setup(given),
        residency(bin_in_block<T, Dims>, resources.tuning("block"), given.cells() * sizeof(double),
                  resources.device()) {}

  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    clear_output(output, stream);
    const Grid grid = residency.grid_for(points.size(), std::max<u64>(residency.threads, setup.cells() / 4));
    launch(bin_in_block<T, Dims>, grid, stream, setup, points, output.bins.data(), output.rejected.data());
  }
};

TALLY_VARIANT(ByShape<SharedPrivate>, .summary = "One grid per block in shared memory, merged by atomics",
              .sums = Summing::float64, .refuses = "grids that do not fit in shared memory",
              .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::grid_binning
