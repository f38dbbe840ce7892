// Every byte adds one to its count in global memory. There is nothing to set up or merge, but the
// whole device queues on 256 addresses, and on a handful of them for a text.

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

__global__ void count(Bytes text, u64* counts) {
  read_bytes(text, InTurn{whole_grid()}, [] {}, [&](u32 byte) { atomic_add(&counts[byte], 1); });
}

class GlobalAtomics {
 public:
  GlobalAtomics(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    launch(count, grid_for_text(residency_, input.text), stream, input.text, output.counts.data());
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(GlobalAtomics, .summary = "An atomic on the output for every byte", .reproducible = true,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::byte_histogram
