// Privatization: every word adds one to its block's count in shared memory, and each block adds that to the
// output at the end. There are as many atomics as in `global_atomics`, but each multiprocessor serves its
// own. That makes it memory-bound, so it uses the pipelined 16-byte loads of read_text().

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

__global__ void count(Bytes text, u64* words) {
  // A block's share of any text that fits a device has fewer than 2^32 words.
  __shared__ u32 block_words;
  const auto prepare = [&] {
    if (threadIdx.x == 0) block_words = 0;
    __syncthreads();
  };
  read_text(text, white_space(), InTurn{whole_grid()}, prepare, [&](const Chunk& chunk) {
#pragma unroll 1
    for (u32 left = count_starts(text, chunk); left != 0; --left) atomicAdd(&block_words, 1);
  });
  __syncthreads();
  if (threadIdx.x == 0) atomic_add(words, block_words);
}

class SharedPrivate {
 public:
  SharedPrivate(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream);
    launch(count, grid_for_text(residency_, input.text), stream, input.text, output.words.data());
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(SharedPrivate, .summary = "An atomic in shared memory for every word, then one per block",
              .reproducible = true, .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::word_count
