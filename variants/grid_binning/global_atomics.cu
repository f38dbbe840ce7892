// Scatter with float atomics on a grid in global memory, as most particle codes and frameworks do. The grid
// is half as large as in `global_atomics_double`, so more of it stays in L2. But a float rounds badly once it
// holds a large sum, and a last pass must widen the grid to doubles.

#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

template <class T, u32 Dims>
__global__ void scatter(Setup setup, Points<T, Dims> points, float* grid, u64* rejected) {
  const auto add = [&](u32 cell, double share) { atomicAdd(&grid[cell], static_cast<float>(share)); };
  u64 off_grid = 0;
  for (const u64 i : grid_stride(points.size())) off_grid += for_each_share(setup, points[i], add);
  add_from_warp(rejected, off_grid);
}

__global__ void widen(const float* grid, Span<double> bins) {
  for (const u64 cell : grid_stride(bins.size())) bins[cell] = grid[cell];
}

template <class T, u32 Dims>
class GlobalAtomics {
 public:
  GlobalAtomics(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup), residency_(scatter<T, Dims>, resources.tuning("block"), 0, resources.device()) {
    if (setup.bits == 64) throw Refusal("float32 sums are too coarse for float64 points");
    grid_ = resources.buffer<float>(setup.cells());
  }

  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    TALLY_CUDA(cudaMemsetAsync(grid_.data(), 0, grid_.bytes().size(), stream));
    reset(output.rejected.span(), 0, stream);
    launch(scatter<T, Dims>, residency_.grid_for(points.size(), residency_.threads), stream, setup_, points,
           grid_.data(), output.rejected.data());
    launch(widen, grid_over(ceil_div(grid_.size(), 4)), stream, grid_.data(), output.bins.span());
  }

 private:
  Setup setup_;
  Residency residency_;
  Buffer<float> grid_;
};

TALLY_VARIANT(ByShape<GlobalAtomics>, .summary = "Float atomics on one grid in global memory",
              .sums = Summing::float32, .refuses = "float64 points", .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::grid_binning
