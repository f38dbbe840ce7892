// Reading the word that starts at a position of a text in device memory.
#pragma once

#include "harness/api/cuda/text.cuh"
#include "variants/word_frequency/contract.hpp"
#include "variants/word_frequency/key.hpp"

namespace tally::word_frequency {

// Eight bytes, with spaces for any outside the text. A position before the start has wrapped around.
__device__ inline u64 load_near_end(Bytes text, u64 position) {
  u64 bytes = 0;
#pragma unroll 1
  for (u32 i = 8; i-- > 0;) bytes = bytes << 8 | (position + i < text.size() ? text[position + i] : ' ');
  return bytes;
}

// Loads 8 * Count bytes from any position, with spaces past the end, and returns the byte after them.
template <u32 Count>
__device__ u8 load_bytes(Bytes text, u64 position, u64 (&bytes)[Count]) {
  const auto skew = static_cast<u32>(reinterpret_cast<std::uintptr_t>(text.data() + position) % 8);
  if (position < skew || position + 8 * u64{Count + 1} > text.size()) {
#pragma unroll
    for (u64 i = 0; i < Count; ++i) bytes[i] = load_near_end(text, position + 8 * i);
    return static_cast<u8>(load_near_end(text, position + 8 * u64{Count}));
  }
  const auto* const aligned = reinterpret_cast<const u64*>(text.data() + position - skew);
  u64 here = __ldg(aligned);
#pragma unroll
  for (u32 i = 0; i < Count; ++i) {
    const u64 next = __ldg(aligned + i + 1);
    bytes[i] = here >> 8 * skew | next << 8 << (56 - 8 * skew);
    here = next;
  }
  return static_cast<u8>(here >> 8 * skew);
}

// The top bit of each byte that is white space, of four that have been XORed with spaces. The sums are of
// seven bits, so none carries into the next byte.
__device__ inline u32 spaces_in(u32 flipped) {
  const u32 low = flipped & 0x7F7F7F7F;
  const u32 from_tab = low + 0x57575757;
  const u32 past_return = low + 0x52525252;
  const u32 not_blank = low + 0x7F7F7F7F;
  return ((from_tab & ~past_return) | ~not_blank) & ~flipped & 0x80808080;
}

// All ones in the bytes before the first white space.
__device__ inline u64 letters_in(u64 flipped) {
  const u64 found = (u64{spaces_in(flipped >> 32)} << 32 | spaces_in(static_cast<u32>(flipped))) >> 7;
  return (found - 1) & ~found;
}

// Turns loaded bytes into parts of a key, which are zero from the first white space on. Returns whether
// there was none.
template <u32 Count>
__device__ bool keep_letters(u64 (&bytes)[Count]) {
  bool going = true;
#pragma unroll
  for (u64& part : bytes) {
    const u64 letters = going ? letters_in(part ^ spaces) : 0;
    going = static_cast<i64>(letters) < 0;
    part = (part ^ spaces) & letters;
  }
  return going;
}

__device__ inline u32 length_of(u64 part) { return (71 - __clzll(static_cast<i64>(part))) / 8; }

struct Word {
  Key key;               // of its first 16 bytes
  bool is_long = false;  // it has more
};

__device__ inline Word read_word(Bytes text, u64 position) {
  u64 parts[2];
  const u8 after = load_bytes(text, position, parts);
  const bool full = keep_letters(parts);
  return {{parts[0], parts[1]}, full && !is_space(after)};
}

// The whole warp calls it, for words whose length is known, and is 16 at most. With `inside`, the aligned 24
// bytes that it starts in are all in the text.
__device__ inline Key read_key(Bytes text, u64 position, u32 length, bool inside) {
  u32 skew = reinterpret_cast<std::uintptr_t>(text.data() + position) % 8;
  const auto* const aligned = reinterpret_cast<const u64*>(text.data() + position - skew);
  u64 loaded[3];
#pragma unroll
  for (u32 i = 0; i < 3; ++i) loaded[i] = inside && skew + length > 8 * i ? __ldg(aligned + i) : 0;
  if (__any_sync(all_lanes, !inside) != 0 && !inside) {
    loaded[0] = load_near_end(text, position);
    loaded[1] = load_near_end(text, position + 8);
    skew = 0;
  }
  const auto word = [&](u32 i) { return static_cast<u32>(loaded[i / 2] >> i % 2 * 32); };
  const auto part = [&](u32 i) -> u64 {
    const u32 bytes =
        __funnelshift_r(skew < 4 ? word(i) : word(i + 1), skew < 4 ? word(i + 1) : word(i + 2), 8 * skew);
    const u32 letters = __funnelshift_lc(~0U, 0, max(static_cast<int>(8 * length - 32 * i), 0));
    return (bytes ^ static_cast<u32>(spaces)) & letters;
  };
  return {part(0) | part(1) << 32, part(2) | part(3) << 32};
}

// Of a word of 8 bytes at most.
__device__ inline bool is_narrow(const Key& key) { return key.high == 0; }

// A key as a table holds it, where zero means empty in either half.
__device__ inline Key stored(const Key& key) { return {key.low, is_narrow(key) ? not_a_letter : key.high}; }

// Gives a slot to `key` if it is empty, with 64-bit atomics alone. `seen` is an earlier look at the slot,
// and becomes its low half for good, and if that is the key's, its high half too. Each half is set once,
// the high one only by a thread whose low half is there, so a slot ends as the whole of somebody's key.
// Returns true for the one thread that completed it.
__device__ inline bool claim(Key* slot, const Key& key, Key& seen) {
  const auto set = [](u64* half, u64 value) -> u64 {
    return atomicCAS(reinterpret_cast<unsigned long long*>(half), 0, value);
  };
  if (seen.low == 0) seen.low = set(&slot->low, key.low);
  if (seen.low == 0) seen.low = key.low;
  if (seen.low != key.low || seen.high != 0) return false;
  seen.high = set(&slot->high, key.high);
  if (seen.high != 0) return false;
  seen.high = key.high;
  return true;
}

}  // namespace tally::word_frequency
