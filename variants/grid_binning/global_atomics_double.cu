// Scatter with global atomics, in a grid-stride loop. Every point adds its 2, 4 or 8 shares straight to the
// output. There is nothing to merge, but points that share a cell contend, each atomic on a grid larger than
// L2 goes to memory, and the order of the additions changes the last bits from run to run.

#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

template <class T, u32 Dims>
__global__ void scatter(Setup setup, Points<T, Dims> points, double* bins, u64* rejected) {
  const u64 thread = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  const u64 threads = u64{gridDim.x} * blockDim.x;
  u64 off_grid = 0;
  for (u64 i = thread; i < points.size(); i += threads)
    off_grid +=
        for_each_share(setup, points[i], [&](u32 cell, double share) { atomicAdd(&bins[cell], share); });
  add_from_warp(rejected, off_grid);
}

template <class T, u32 Dims>
struct GlobalAtomics {
  Setup setup;
  Residency residency;

  GlobalAtomics(const Setup& given, u64 /*capacity*/, Resources& resources)
      : setup(given), residency(scatter<T, Dims>, resources.tuning("block"), 0, resources.device()) {}

  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    clear_output(output, stream);
    launch(scatter<T, Dims>, residency.grid_for(points.size(), residency.threads), stream, setup, points,
           output.bins.data(), output.rejected.data());
  }
};

TALLY_VARIANT(ByShape<GlobalAtomics>, .summary = "Double atomics on the output", .sums = Summing::float64,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::grid_binning
