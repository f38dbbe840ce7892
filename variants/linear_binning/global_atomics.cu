// Scatter with global atomics, in a grid-stride loop. Every sample adds its two weights to one float array in
// global memory. There is nothing to merge, but samples that share a bin contend, and a float rounds badly
// once it holds a large sum. The two weights are adjacent, so from sm_90 on one vector atomic adds both.

#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {
namespace {

// With one sample per step, all threads would work on the same few bins of a sorted input.
constexpr u64 step_samples = 8;

// pairs[k] holds what the samples of [k, k + 1) give to bin k and to bin k + 1.
__global__ void scatter(Span<const float> samples, float top, float2* pairs, u64* rejected) {
  const u64 thread = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  const u64 threads = u64{gridDim.x} * blockDim.x;
  u64 off_grid = 0;
  for (u64 first = thread * step_samples; first < samples.size(); first += threads * step_samples) {
    for (const float sample : samples.slice(first, first + step_samples)) {
      if (!on_grid(sample, top)) {
        ++off_grid;
        continue;
      }
      const auto bin = static_cast<u32>(sample);
      const float fraction = sample - truncf(sample);
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
      atomicAdd(&pairs[bin], float2{1 - fraction, fraction});
#else
      atomicAdd(&pairs[bin].x, 1 - fraction);
      atomicAdd(&pairs[bin].y, fraction);
#endif
    }
  }
  add_from_warp(rejected, off_grid);
}

__global__ void widen(const float2* pairs, Span<double> bins) {
  for (const u64 bin : grid_stride(bins.size()))
    bins[bin] = double{pairs[bin].x} + (bin == 0 ? 0 : pairs[bin - 1].y);
}

class GlobalAtomics {
 public:
  GlobalAtomics(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup),
        residency_(scatter, resources.tuning("block"), 0, resources.device()),
        pairs_(resources.buffer<float2>(setup.bins)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const Sums sums(output);
    clear_output(sums, stream, {reinterpret_cast<u32*>(pairs_.data()), 2 * pairs_.size()});
    const Grid grid = residency_.grid_for(input.samples.size(), residency_.threads * step_samples);
    launch(scatter, grid, stream, input.samples, setup_.top(), pairs_.data(), sums.rejected);
    launch(widen, grid_over(setup_.bins), stream, pairs_.data(), sums.bins);
  }

 private:
  Setup setup_;
  Residency residency_;
  Buffer<float2> pairs_;
};

TALLY_VARIANT(GlobalAtomics, .summary = "Float atomics on one array in global memory",
              .sums = Summing::float32, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::linear_binning
