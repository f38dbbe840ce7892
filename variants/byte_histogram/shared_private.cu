// Privatization: each block counts into one table in shared memory, and adds that to the output at the end.
// It costs a bank conflict whenever two lanes have different bytes in the same bank, such as values 32 apart.
// On text it is memory-bound, so it uses the pipelined 16-byte loads of read_bytes().

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

__global__ void count(Bytes text, u64* counts) {
  __shared__ u32 table[byte_values];
  const auto prepare = [&] {
    for (const u32 value : block_stride(byte_values)) table[value] = 0;
    __syncthreads();
  };
  read_bytes(text, InTurn{whole_grid()}, prepare, [&](u32 byte) { atomicAdd(&table[byte], 1); });
  __syncthreads();
  for (const u32 value : block_stride(byte_values)) {
    if (table[value] != 0) atomic_add(&counts[value], table[value]);
  }
}

class SharedPrivate {
 public:
  SharedPrivate(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    for_each_piece(input.text, max_int_bytes, [&](Bytes piece) {
      launch(count, grid_for_text(residency_, piece), stream, piece, output.counts.data());
    });
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(SharedPrivate, .summary = "One table per block in shared memory, merged by atomics",
              .reproducible = true, .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::byte_histogram
