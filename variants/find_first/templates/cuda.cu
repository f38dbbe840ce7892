// Say here what your idea is. As it stands, this is a plain and correct start:
// each thread tries its offsets in turn, and the lowest match wins.

#include "harness/api/cuda/prepare.cuh"
#include "variants/find_first/plain_loop.hpp"

namespace tally::find_first {
namespace {

// Your idea goes here.
__global__ void search(Bytes text, Bytes needle, u64* lowest) {
  for (const u64 start : grid_stride(count_starts(text, needle))) {
    if (matches_at(text, needle, start)) {
      atomic_min(lowest, start);
      return;
    }
  }
}

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : residency(search, resources.tuning("block"), 0, resources.device()),
        needle(upload(setup.needle, resources)) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.offset.span(), not_found, stream);
    launch(search, residency.grid_for(input.text.size(), residency.threads), stream, input.text,
           needle.span(), output.offset.data());
  }

  Residency residency;
  Buffer<u8> needle;  // on the device
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line", .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::find_first
