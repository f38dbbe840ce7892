// Reads the text through a texture. A thread needs its own 16 bytes and the end of its neighbour's, and
// fetches both. That doubles the fetches, but the texture cache serves the second of each pair.

#include "harness/api/cuda/texture.cuh"
#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

using View = TextureView<u8, uint4>;

// No texel counts the word starts before `head_end`, or those from `tail_start` on.
struct Ends {
  u64 head_end;
  u64 tail_start;
};

__global__ void __launch_bounds__(1024) count(Bytes text, View::Piece piece, Ends ends, u64* words) {
  u64 mine = 0;
  for (const u64 i : grid_stride(ends.head_end + text.size() - ends.tail_start))
    mine += starts_word(text, i < ends.head_end ? i : i - ends.head_end + ends.tail_start) ? 1 : 0;
  const u32 before_piece = load_padded_word(text, static_cast<i64>(piece.start) - 4, white_space());
  // Lanes past the last texel stay in the loop for the warp's vote, and count nothing.
  const auto last = static_cast<int>(piece.texels) - 1;
  const auto fetch = [&](int texel) { return tex1Dfetch<uint4>(piece.texture, max(0, min(texel, last))); };
  const auto step = static_cast<int>(whole_grid().threads());
  constexpr int in_flight = 4;
  for (auto first = static_cast<int>(thread_index()); first - static_cast<int>(lane_index()) <= last;
       first += in_flight * step) {
    Chunk chunks[in_flight];
#pragma unroll
    for (int i = 0, texel = first; i < in_flight; ++i, texel += step) {
      const uint4 v = fetch(texel);
      const u32 before = fetch(texel - 1).w;
      chunks[i] = {{v.x, v.y, v.z, v.w},
                   texel == 0 ? before_piece : before,
                   static_cast<i64>(piece.start) + i64{chunk_bytes} * texel};
    }
#pragma unroll
    for (int i = 0, texel = first; i < in_flight; ++i, texel += step) {
      const u32 starts = count_starts(text, chunks[i]);
      mine += texel <= last ? starts : 0;
    }
  }
  add_from_block(words, mine);
}

class TextureBroadcast {
 public:
  TextureBroadcast(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()), view_(resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    view_.bind(input.text, stream);
    reset(output.words.span(), 0, stream);
    view_.for_each_piece([&](View::Piece piece, Bytes head, Bytes tail) {
      const auto lagging = [](u64 position) { return position - std::min(position, bytes_after); };
      const u64 size = input.text.size();
      const Ends ends{lagging(head.size()), piece.start > head.size() ? size : lagging(size - tail.size())};
      launch(count, residency_.grid_for(piece.texels, residency_.threads), stream, input.text, piece, ends,
             output.words.data());
    });
  }

 private:
  Residency residency_;
  View view_;
};

TALLY_VARIANT(TextureBroadcast,
              .summary = "Threads fetch their bytes and their neighbour's through a texture",
              .reproducible = true, .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::word_count
