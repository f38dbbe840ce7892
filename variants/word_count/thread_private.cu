// Every thread walks a share of the text alone, as a CPU thread would, and the counts are added at the
// end. No thread needs another's bytes, but a warp's loads are far apart and do not coalesce.

#include "variants/word_count/detail/one_kernel.cuh"

namespace tally::word_count {
namespace {

// Loaded together, so that each trip to memory brings a whole cache line.
constexpr int chunks_a_step = 8;
constexpr u64 step_bytes = u64{chunks_a_step} * chunk_bytes;

__global__ void __launch_bounds__(1024) count(Bytes text, u64* words) {
  const auto end = static_cast<i64>(text.size() + bytes_after);
  const u64 share = round_up(ceil_div(end - first_row(text), whole_grid().threads()), step_bytes);
  const i64 first = first_row(text) + static_cast<i64>(thread_index() * share);
  // The first lane's share is the longest, and the others read on in the padding.
  const i64 length = min(static_cast<i64>(share), end - __shfl_sync(all_lanes, first, 0));
  u32 before = load_padded_word(text, first - 4, white_space());
  u64 mine = 0;
  for (i64 position = first; position < first + length; position += step_bytes) {
    uint4 vectors[chunks_a_step];
#pragma unroll
    for (int i = 0; i < chunks_a_step; ++i)
      vectors[i] = load_padded(text, position + i64{chunk_bytes} * i, white_space());
#pragma unroll
    for (int i = 0; i < chunks_a_step; ++i) {
      const uint4 v = vectors[i];
      mine += count_starts(text, {{v.x, v.y, v.z, v.w}, before, position + i64{chunk_bytes} * i});
      before = v.w;
    }
  }
  add_from_block(words, mine);
}

TALLY_VARIANT(OneKernel<count>, .summary = "Every thread walks a share of its own, then a reduction",
              .reproducible = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_count
