// Each thread scans a contiguous share of the text, as a CPU thread would, and a block reduction adds the
// counts. No thread needs another's bytes, but a warp's loads are far apart and do not coalesce.

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

// These are loaded together, so that a thread uses the whole cache line that it fetches.
constexpr int chunks_per_step = 8;
constexpr u64 step_bytes = u64{chunks_per_step} * chunk_bytes;

__global__ void __launch_bounds__(1024) count(Bytes text, u64* words) {
  const auto end = static_cast<i64>(text.size() + bytes_after);
  const u64 share = round_up(ceil_div(end - first_row(text), whole_grid().threads()), step_bytes);
  const i64 first = first_row(text) + static_cast<i64>(thread_index() * share);
  // The whole warp loops for as long as its first lane, whose share is the longest. Others read padding.
  const i64 length = min(static_cast<i64>(share), end - __shfl_sync(all_lanes, first, 0));
  u32 before = load_padded_word(text, first - 4, white_space());
  u64 mine = 0;
  for (i64 position = first; position < first + length; position += step_bytes) {
    uint4 vectors[chunks_per_step];
#pragma unroll
    for (int i = 0; i < chunks_per_step; ++i)
      vectors[i] = load_padded(text, position + i64{chunk_bytes} * i, white_space());
#pragma unroll
    for (int i = 0; i < chunks_per_step; ++i) {
      const uint4 v = vectors[i];
      mine += count_starts(text, {{v.x, v.y, v.z, v.w}, before, position + i64{chunk_bytes} * i});
      before = v.w;
    }
  }
  add_from_block(words, mine);
}

class ThreadPrivate {
 public:
  ThreadPrivate(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream);
    launch(count, grid_for_text(residency_, input.text), stream, input.text, output.words.data());
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "Every thread scans its own share, then a reduction",
              .reproducible = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_count
