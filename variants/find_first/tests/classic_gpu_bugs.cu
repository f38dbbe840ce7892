// One thread per offset, with one classic fault each. Verify must catch them.

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

__global__ void try_offsets(Bytes text, Bytes needle, u64* lowest) {
  const u64 start = thread_index();
  if (start < count_starts(text, needle) && matches_at(text, needle, start) && start < *lowest)
    *lowest = start;
}

// No device takes a block of 2048 threads, and nobody checks the launch: the output says "not found".
template <u32 Threads>
struct Unchecked {
  Buffer<u8> needle;

  Unchecked(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle(upload(setup.needle, resources)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const auto blocks =
        static_cast<u32>(begin_search(input.text, needle.span(), output, stream) / Threads + 1);
    try_offsets<<<blocks, Threads, 0, stream>>>(input.text, needle.span(), output.offset.data());
  }
};

TALLY_VARIANT(Unchecked<256>, .summary = "Wrong on purpose", .name = "gpu_bug_plain_minimum");
TALLY_VARIANT(Unchecked<2048>, .summary = "Wrong on purpose", .name = "gpu_bug_refused_launch");

}  // namespace
}  // namespace tally::find_first
