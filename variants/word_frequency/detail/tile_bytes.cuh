// A warp's tile in shared memory, since registers cannot be indexed dynamically. Each lane has a column of
// 32-bit words, with its own bytes and the next 8, so there are no bank conflicts.
#pragma once

#include "variants/word_frequency/detail/tiles.cuh"

namespace tally::word_frequency {

class TileBytes {
 public:
  static constexpr u32 rows = lane_words + 3;  // the last is read but never used

  __device__ explicit TileBytes(u32* for_block)
      : words_(for_block + threadIdx.x / warp_lanes * u64{rows} * warp_lanes) {}

  // The whole warp calls it. The rest of the last lane's column means nothing.
  __device__ void store(const LanePart& part) const {
    __syncwarp();
#pragma unroll
    for (u32 i = 0; i < rows - 1; ++i) {
      const u32 column = i < lane_words ? lane_index() : (lane_index() - 1) % warp_lanes;
      words_[i * warp_lanes + column] = part.words[i % lane_words];
    }
    __syncwarp();
  }

  // 8 bytes, from one of this lane's bytes or the next after them.
  __device__ u64 bytes_at(u32 byte) const {
    // The empty asm statements keep the compiler from merging these two steps into a longer sequence.
    u32 bits = 8 * byte;
    asm("" : "+r"(bits));
    u32 first = bits & ~31U;
    asm("" : "+r"(first));
    const u32* const row = words_ + lane_index() + first;
    const u32 words[] = {row[0], row[warp_lanes], row[u64{2} * warp_lanes]};
    return u64{__funnelshift_r(words[1], words[2], bits)} << 32 | __funnelshift_r(words[0], words[1], bits);
  }

 private:
  u32* words_;
};

}  // namespace tally::word_frequency
