// Every word adds one to the count in global memory. The compiler joins the additions that a warp
// makes together, but the whole device still queues on one address.

#include "variants/word_count/detail/one_kernel.cuh"

namespace tally::word_count {
namespace {

__global__ void count(Bytes text, u64* words) {
  read_text(
      text, white_space(), InTurn{whole_grid()}, [] {},
      [&](const Chunk& chunk) {
#pragma unroll 1
        for (u32 left = count_starts(text, chunk); left != 0; --left) atomic_add(words, 1);
      });
}

TALLY_VARIANT(OneKernel<count>, .summary = "An atomic on the output for every word", .reproducible = true,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_count
