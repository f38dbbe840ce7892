// Every thread has a whole array of its own, so adding needs no atomics; a reduction follows. The
// arrays are far too large for shared memory or L2, so each sample costs a trip to device memory.
// An array is contiguous, which puts a sample's two bins in one sector most of the time.

#include <cmath>

#include "variants/linear_binning/kernels.cuh"

namespace tally::linear_binning {
namespace {

constexpr u64 most_scratch_bytes = u64{1} << 30;
constexpr u32 arrays_per_reducer = 64;

// With room for the zero that the top point adds above itself, in whole sectors.
TALLY_HOST_DEVICE u64 array_stride(Setup setup) { return round_up(setup.bins + 1, 8); }

__global__ void bin_privately(Span<const float> samples, Setup setup, float* arrays, u64* rejected) {
  float* const mine = arrays + thread_index() * array_stride(setup);
  const auto add = [&](u32 bin, float fraction) {
    const float2 old = {mine[bin], mine[bin + 1]};
    mine[bin] = old.x + (1 - fraction);
    mine[bin + 1] = old.y + fraction;
  };
  add_from_warp(rejected, for_each_sample(samples, setup, [] {}, add));
}

// A thread adds one bin of some arrays; blockIdx.y says which.
__global__ void reduce(const float* arrays, u32 count, Setup setup, Span<double> bins) {
  const u64 bin = thread_index();
  if (bin >= bins.size()) return;
  const u32 first = blockIdx.y * arrays_per_reducer;
  const u32 last = min(first + arrays_per_reducer, count);
  double sum = 0;
#pragma unroll 16
  for (u32 array = first; array < last; ++array) sum += arrays[array * array_stride(setup) + bin];
  atomicAdd(&bins[bin], sum);
}

class ThreadPrivate {
 public:
  ThreadPrivate(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        residency_(bin_privately, resources.tuning("block"), 0, resources.device()),
        most_blocks_(std::min<u64>(residency_.blocks, most_scratch_bytes / sizeof(float) / block_floats())) {
    if (most_blocks_ == 0) throw Refusal("one block's arrays would pass " + format_bytes(most_scratch_bytes));
    arrays_ = resources.buffer<float>(blocks_for(capacity) * block_floats());
  }

  void operator()(Input input, Output& output, Stream stream) const {
    const Sums sums(output);
    const u32 blocks = blocks_for(input.samples.size());
    const u32 arrays = blocks * residency_.threads;
    clear_output(sums, stream);
    TALLY_CUDA(cudaMemsetAsync(arrays_.data(), 0, blocks * block_floats() * sizeof(float), stream));
    launch(bin_privately, {blocks, residency_.threads}, stream, input.samples, setup_, arrays_.data(),
           sums.rejected);
    Grid grid = grid_over(setup_.bins);
    grid.blocks.y = static_cast<u32>(ceil_div(arrays, arrays_per_reducer));
    launch(reduce, grid, stream, arrays_.data(), arrays, setup_, sums.bins);
  }

 private:
  u64 block_floats() const { return residency_.threads * array_stride(setup_); }

  // More threads shorten each one's chain of memory trips, and bring more to clear and reduce. The
  // two costs meet where the device could stream this many floats in the time of one trip.
  u32 blocks_for(u64 samples) const {
    constexpr double floats_per_trip = 1e5;
    const double threads = std::sqrt(static_cast<double>(samples) * floats_per_trip / setup_.bins);
    return static_cast<u32>(std::clamp<u64>(static_cast<u64>(threads) / residency_.threads, 1, most_blocks_));
  }

  Setup setup_;
  Residency residency_;
  u64 most_blocks_;
  Buffer<float> arrays_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "A private array for every GPU thread, then a reduction",
              .sums = Summing::float32, .refuses = "So many bins that one block's arrays pass 1 GiB",
              .tunables = {block_size(64)});

}  // namespace
}  // namespace tally::linear_binning
