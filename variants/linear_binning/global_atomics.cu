// Every sample adds its two weights to one array in global memory with float atomics. There is
// nothing to merge, but samples that share a bin queue behind each other, and one float holds a
// bin's whole sum. The two weights lie side by side, so that from sm_90 on one atomic adds both.

#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {
namespace {

// pairs[k] holds what the samples of [k, k + 1) give to bin k and to bin k + 1.
__global__ void scatter(Span<const float> samples, Setup setup, float2* pairs, u64* rejected) {
  const auto add = [&](u32 bin, float fraction) {
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
    atomicAdd(&pairs[bin], float2{1 - fraction, fraction});
#else
    atomicAdd(&pairs[bin].x, 1 - fraction);
    atomicAdd(&pairs[bin].y, fraction);
#endif
  };
  add_from_warp(rejected, for_each_sample(samples, setup, [] {}, add));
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
    launch(scatter, residency_.grid_for(input.samples.size(), samples_per_step(residency_)), stream,
           input.samples, setup_, pairs_.data(), sums.rejected);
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
