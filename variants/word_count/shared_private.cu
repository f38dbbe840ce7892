// Every word adds one to its block's count in shared memory, and each block adds that to the output at
// the end. The queue is as long as with global atomics, but there is one for each multiprocessor.

#include "variants/word_count/detail/one_kernel.cuh"

namespace tally::word_count {
namespace {

__global__ void count(Bytes text, u64* words) {
  // A block's share of any text that fits a device has fewer than 2^32 words.
  __shared__ u32 ours;
  const auto prepare = [&] {
    if (threadIdx.x == 0) ours = 0;
    __syncthreads();
  };
  read_text(text, white_space(), InTurn{whole_grid()}, prepare, [&](const Chunk& chunk) {
#pragma unroll 1
    for (u32 left = count_starts(text, chunk); left != 0; --left) atomicAdd(&ours, 1);
  });
  __syncthreads();
  if (threadIdx.x == 0) atomic_add(words, ours);
}

TALLY_VARIANT(OneKernel<count>, .summary = "An atomic in shared memory for every word, then one a block",
              .reproducible = true, .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::word_count
