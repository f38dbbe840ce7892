// What the GPU variants share: finding where words start in a chunk of 16 bytes.
#pragma once

#include "harness/api/cuda/prepare.cuh"
#include "harness/api/cuda/text.cuh"
#include "variants/word_count/contract.hpp"
#include "variants/word_count/detail/bit_planes.cuh"

namespace tally::word_count {

// A word start depends on the two bytes after it, so a chunk owns the starts from two bytes before it to two
// before its end. In a mask (see bit_planes.cuh), words 4 to 7 are the chunk's, and word 3 is the one before.
inline constexpr u32 own_starts = 0x7878F0F0;
inline constexpr u32 top_bits = 0x80808080;

// SWAR on four ASCII bytes: each byte's top bit says whether it is white space, and its other bits mean
// nothing. The bytes have seven bits, so no sum carries into the next byte.
__device__ inline u32 ascii_spaces_in(u32 word) {
  const u32 from_tab = word + 0x77777777;
  const u32 past_return = word + 0x72727272;
  const u32 not_blank = (word ^ 0x20202020) + 0x7F7F7F7F;
  return (from_tab & ~past_return) | ~not_blank;
}

// The starts that follow the one-byte spaces which `spaces_in(word)` marks.
template <class SpacesIn>
__device__ u32 starts_after(const Chunk& chunk, const SpacesIn& spaces_in) {
  u32 spaces = spaces_in(chunk.before) & top_bits;
#pragma unroll
  for (const u32 word : chunk.words) spaces = spaces >> 1 | (spaces_in(word) & top_bits);
  return moved_later(spaces, 1) & ~spaces;
}

// Takes the same time for any bytes. The chunk's first start depends on one byte before Chunk::before.
__device__ inline u32 unicode_starts_in(Bytes text, const Chunk& chunk) {
  const u64 fifth_before = chunk.position - shared_bytes;
  const u32 earlier = fifth_before < text.size() ? __ldg(&text[fifth_before]) : ' ';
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

// The mask of the word starts that the chunk owns.
__device__ inline u32 starts_in(Bytes text, const Chunk& chunk, bool ascii) {
  return (ascii ? starts_after(chunk, ascii_spaces_in) : unicode_starts_in(text, chunk)) & own_starts;
}

// The whole warp calls these two. It votes for one path, since a divergent warp would run both.
__device__ inline u32 starts_in(Bytes text, const Chunk& chunk) {
  return starts_in(text, chunk, __all_sync(all_lanes, is_ascii(chunk)) != 0);
}
__device__ inline u32 count_starts(Bytes text, const Chunk& chunk) { return __popc(starts_in(text, chunk)); }

__device__ inline Padding white_space() { return {' ', ' '}; }

// Chunk i of the text's aligned rows, with spaces for any bytes outside the text.
__device__ inline Chunk load_chunk(Bytes text, u64 i) {
  const i64 position = first_row(text) + static_cast<i64>(i * chunk_bytes);
  const bool inside = position >= 4 && static_cast<u64>(position) + chunk_bytes <= text.size();
  const u32 before = inside ? __ldg(reinterpret_cast<const u32*>(&text[position]) - 1)
                            : load_padded_word(text, position - 4, white_space());
  const uint4 v = load_padded(text, position, white_space());
  return {{v.x, v.y, v.z, v.w}, before, position};
}

}  // namespace tally::word_count
