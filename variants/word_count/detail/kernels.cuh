// Pieces that the GPU variants share: finding where words start in a chunk of 16 bytes.
#pragma once

#include "harness/api/cuda/prepare.cuh"
#include "harness/api/cuda/text.cuh"
#include "variants/word_count/contract.hpp"
#include "variants/word_count/detail/bit_planes.cuh"

namespace tally::word_count {

// A chunk's starts are those from two bytes before it to two before its end, since it sees all that they
// depend on. In a mask, words 4 to 7 are the chunk's, and word 3 is the one before.
inline constexpr u32 own_starts = 0x7878F0F0;
inline constexpr u32 top_bits = 0x80808080;

// For four bytes of ASCII. The top bit of each says whether it is white space, and the other bits mean
// nothing. The sums are of seven bits, so none carries into the next byte.
__device__ inline u32 ascii_spaces_in(u32 word) {
  const u32 from_tab = word + 0x77777777;
  const u32 past_return = word + 0x72727272;
  const u32 not_blank = (word ^ 0x20202020) + 0x7F7F7F7F;
  return (from_tab & ~past_return) | ~not_blank;
}

__device__ inline u32 ascii_starts_in(const Chunk& chunk) {
  u32 spaces = ascii_spaces_in(chunk.before) & top_bits;
#pragma unroll
  for (const u32 word : chunk.words) spaces = spaces >> 1 | (ascii_spaces_in(word) & top_bits);
  return moved_later(spaces, 1) & ~spaces;
}

// It takes the same time for any bytes. Only the first start needs a byte that the chunk lacks.
__device__ inline u32 unicode_starts_in(Bytes text, const Chunk& chunk) {
  const u64 lacking = chunk.position - shared_bytes;
  const u32 earlier = lacking < text.size() ? __ldg(&text[lacking]) : ' ';
  const BitPlanes bytes(
      {0, 0, earlier << 24, chunk.before, chunk.words[0], chunk.words[1], chunk.words[2], chunk.words[3]});
  const u32 one = one_byte_spaces(bytes);
  const u32 two = two_byte_spaces(bytes);
  const u32 three = three_byte_spaces(bytes);
  return (moved_later(one, 1) | moved_later(two, 2) | moved_later(three, 3)) & ~(one | two | three);
}

__device__ inline bool is_ascii(const Chunk& chunk) {
  return ((chunk.before | chunk.words[0] | chunk.words[1] | chunk.words[2] | chunk.words[3]) & top_bits) == 0;
}

// A mask as in bit_planes.cuh.
__device__ inline u32 starts_in(Bytes text, const Chunk& chunk, bool ascii) {
  return (ascii ? ascii_starts_in(chunk) : unicode_starts_in(text, chunk)) & own_starts;
}

// The whole warp calls these two, and takes one way, which is quicker than taking both.
__device__ inline u32 starts_in(Bytes text, const Chunk& chunk) {
  return starts_in(text, chunk, __all_sync(all_lanes, is_ascii(chunk)) != 0);
}
__device__ inline u32 count_starts(Bytes text, const Chunk& chunk) { return __popc(starts_in(text, chunk)); }

__device__ inline Padding white_space() { return {' ', ' '}; }

}  // namespace tally::word_count
