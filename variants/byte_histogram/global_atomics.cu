// A grid-stride loop with one global atomicAdd per byte. There is nothing to set up or merge, but atomics on
// one address are serialized, and the whole device contends for 256 addresses, or a few dozen on text.

#include "harness/api/cuda/prepare.cuh"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {
namespace {

__global__ void count(Bytes text, u64* counts) {
  const u64 threads = u64{gridDim.x} * blockDim.x;
  for (u64 i = u64{blockIdx.x} * blockDim.x + threadIdx.x; i < text.size(); i += threads)
    atomic_add(&counts[text[i]], 1);
}

class GlobalAtomics {
 public:
  GlobalAtomics(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    // As many blocks as the device runs at once, or fewer for a short text.
    const Grid grid = residency_.grid_for(input.text.size(), residency_.threads);
    launch(count, grid, stream, input.text, output.counts.data());
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(GlobalAtomics, .summary = "An atomic on the output for every byte", .reproducible = true,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::byte_histogram
