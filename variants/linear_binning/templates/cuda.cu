// Say here what your idea is. As it stands, this is a plain and correct start:
// atomics add each sample's two weights to the output.

#include "harness/api/cuda/prepare.cuh"
#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {
namespace {

// Your idea goes here.
__global__ void scatter(Span<const float> samples, float top, double* bins, u64* rejected) {
  u64 off_grid = 0;
  for (const u64 i : grid_stride(samples.size())) {
    const float sample = samples[i];
    if (!on_grid(sample, top)) {
      ++off_grid;
      continue;
    }
    const auto bin = static_cast<u32>(sample);
    const double fraction = sample - static_cast<float>(bin);
    atomicAdd(&bins[bin], 1 - fraction);
    if (fraction != 0) atomicAdd(&bins[bin + 1], fraction);  // the top point has no bin above it
  }
  add_from_block(rejected, off_grid);
}

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : residency(scatter, resources.tuning("block"), 0, resources.device()), top(setup.top()) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(Input input, Output& output, Stream stream) const {
    TALLY_CUDA(cudaMemsetAsync(output.bins.data(), 0, output.bins.span().size_bytes(), stream));
    reset(output.rejected.span(), 0, stream);
    launch(scatter, residency.grid_for(input.samples.size(), residency.threads), stream, input.samples, top,
           output.bins.data(), output.rejected.data());
  }

  Residency residency;
  float top;
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line", .sums = Summing::float64,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::linear_binning
