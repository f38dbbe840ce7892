// Privatization with counts and fractions. Each block counts the samples in [k, k + 1) and sums their
// fractions as floats, and turns both into weights at the end. A sample still costs two shared atomics, but
// the count's is native, so only one is a compare-and-swap loop.

#include "variants/linear_binning/detail/block_array.cuh"

namespace tally::linear_binning {
namespace {

TALLY_HOST_DEVICE u32 table_bytes(Setup setup) { return 2 * block_array_bytes(setup); }

__global__ void count_and_merge(Span<const float> samples, Setup setup, Sums sums) {
  u32* const counts = shared_memory<u32>();
  float* const fractions = shared_memory<float>() + setup.bins;
  const auto prepare = [&] {
    clear_shared_memory(table_bytes(setup));
    __syncthreads();
  };
  const u64 rejected = for_each_sample(samples, setup, prepare, [&](u32 bin, float fraction) {
    atomicAdd(&counts[bin], 1);
    atomicAdd(&fractions[bin], fraction);
  });
  __syncthreads();

  wait_for_previous_kernel();  // which clears the output
  for (const u32 bin : block_stride(setup.bins)) {
    const double weight =
        static_cast<double>(counts[bin]) - fractions[bin] + (bin == 0 ? 0 : fractions[bin - 1]);
    if (weight != 0) atomicAdd(&sums.bins[bin], weight);
  }
  add_from_warp(sums.rejected, rejected);
}

class CountFraction {
 public:
  CountFraction(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup),
        residency_(count_and_merge, resources.tuning("block"), table_bytes(setup), resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const Sums sums(output);
    clear_output(sums, stream);
    launch(count_and_merge, residency_.overlapped(block_array_grid(residency_, setup_, input.samples.size())),
           stream, input.samples, setup_, sums);
  }

 private:
  Setup setup_;
  Residency residency_;
};

TALLY_VARIANT(CountFraction, .summary = "A count and a float sum of fractions per bin, in shared memory",
              .sums = Summing::float32, .refuses = "More bins than fit in shared memory at 8 bytes each",
              .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::linear_binning
