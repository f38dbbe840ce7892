// Privatization. Each block sums its samples into a float array in shared memory, and then adds that array to
// the output. That takes one global atomic per bin and block instead of two per sample, but the shared float
// atomics are compare-and-swap loops, which slow down when samples share a bin.

#include "variants/linear_binning/detail/block_array.cuh"

namespace tally::linear_binning {
namespace {

__global__ void bin_and_merge(Span<const float> samples, Setup setup, Sums sums) {
  const u64 rejected = fill_block_array(samples, setup);
  wait_for_previous_kernel();  // which clears the output
  for (const u32 bin : block_stride(setup.bins)) {
    const double weight = shared_memory<float>()[bin];
    if (weight != 0) atomicAdd(&sums.bins[bin], weight);
  }
  add_from_warp(sums.rejected, rejected);
}

class SharedPrivate {
 public:
  SharedPrivate(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup),
        residency_(bin_and_merge, resources.tuning("block"), block_array_bytes(setup), resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const Sums sums(output);
    clear_output(sums, stream);
    launch(bin_and_merge, residency_.overlapped(block_array_grid(residency_, setup_, input.samples.size())),
           stream, input.samples, setup_, sums);
  }

 private:
  Setup setup_;
  Residency residency_;
};

TALLY_VARIANT(SharedPrivate, .summary = "One array per block in shared memory, merged by atomics",
              .sums = Summing::float32, .refuses = "More bins than fit in shared memory at 4 bytes each",
              .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::linear_binning
