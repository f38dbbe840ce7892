// Say here what your idea is. As it stands, this is a plain and correct start:
// an atomic on the output for every byte.

#include "harness/api/cuda/prepare.cuh"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {
namespace {

// Your idea goes here.
__global__ void count(Bytes text, u64* counts) {
  for (const u64 i : grid_stride(text.size())) atomic_add(&counts[text[i]], 1);
}

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency(count, resources.tuning("block"), 0, resources.device()) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    launch(count, residency.grid_for(input.text.size(), residency.threads), stream, input.text,
           output.counts.data());
  }

  Residency residency;
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line", .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::byte_histogram
