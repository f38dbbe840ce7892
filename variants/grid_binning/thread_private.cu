// Privatization per thread: each has its own grid in global memory, so no addition needs an atomic, and a
// second kernel sums the grids. They are far larger than L2, so each addition costs a trip to memory, and
// memory holds too few of them to fill the device unless the grid is small.

#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

constexpr u64 most_bytes = u64{1} << 30;
constexpr u64 most_private_cells = 1 << 17;  // which leaves 1024 threads

template <class T, u32 Dims>
__global__ void __launch_bounds__(1024)
    bin_in_thread(Setup setup, Points<T, Dims> points, double* grids, u64* rejected) {
  double* const mine = grids + thread_index() * setup.cells();
  u64 off_grid = 0;
  for (const u64 i : grid_stride(points.size()))
    off_grid += for_each_share(setup, points[i], [&](u32 cell, double share) { mine[cell] += share; });
  add_from_warp(rejected, off_grid);
}

// One warp per cell.
__global__ void sum_grids(const double* grids, u64 count, Span<double> bins) {
  const u64 cell = thread_index() / warp_lanes;
  if (cell >= bins.size()) return;
  double sum = 0;
  for (u64 grid = lane_index(); grid < count; grid += warp_lanes) sum += grids[grid * bins.size() + cell];
  sum = warp_sum(sum);
  if (lane_index() == 0) bins[cell] = sum;
}

template <class T, u32 Dims>
class ThreadPrivate {
 public:
  ThreadPrivate(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup), residency_(bin_in_thread<T, Dims>, resources.tuning("block"), 0, resources.device()) {
    if (setup.cells() > most_private_cells) throw Refusal("one grid per thread would take over 1 GiB");
    const u64 block_bytes = residency_.threads * setup.cells() * sizeof(double);
    residency_.blocks = std::min<u64>(residency_.blocks, most_bytes / block_bytes);
    grids_ = resources.buffer<double>(threads_in(grid_for(capacity)) * setup.cells());
  }

  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    const Grid grid = grid_for(points.size());
    TALLY_CUDA(cudaMemsetAsync(grids_.data(), 0, threads_in(grid) * setup_.cells() * sizeof(double), stream));
    reset(output.rejected.span(), 0, stream);
    launch(bin_in_thread<T, Dims>, grid, stream, setup_, points, grids_.data(), output.rejected.data());
    launch(sum_grids, grid_over(setup_.cells() * warp_lanes), stream, grids_.data(), threads_in(grid),
           output.bins.span());
  }

 private:
  static u64 threads_in(const Grid& grid) { return u64{grid.blocks.x} * grid.threads.x; }

  // A thread needs enough points to repay clearing and summing its grid.
  Grid grid_for(u64 points) const {
    return residency_.grid_for(points, residency_.threads * ceil_div(setup_.cells(), 64));
  }

  Setup setup_;
  Residency residency_;
  Buffer<double> grids_;
};

TALLY_VARIANT(ByShape<ThreadPrivate>, .summary = "One grid per thread in global memory, then a reduction",
              .sums = Summing::float64, .reproducible = true, .refuses = "grids of over 131,072 cells",
              .tunables = {block_size(64)});

}  // namespace
}  // namespace tally::grid_binning
