// Reads the word that starts at a given position of a text in device memory, and makes its key.
#pragma once

#include "harness/api/cuda/text.cuh"
#include "variants/word_frequency/contract.hpp"
#include "variants/word_frequency/detail/key.hpp"

namespace tally::word_frequency {

// Loads eight bytes, with spaces for any outside the text. A negative position wraps, and so is outside too.
__device__ inline u64 load_near_end(Bytes text, u64 position) {
  u64 bytes = 0;
#pragma unroll 1
  for (u32 i = 8; i-- > 0;) bytes = bytes << 8 | (position + i < text.size() ? text[position + i] : ' ');
  return bytes;
}

// Loads 8 * Count bytes from any position, with spaces past the end.
template <u32 Count>
__device__ void load_bytes(Bytes text, u64 position, u64 (&bytes)[Count]) {
  const auto skew = static_cast<u32>(reinterpret_cast<std::uintptr_t>(text.data() + position) % 8);
  if (position < skew || position + 8 * u64{Count + 1} > text.size()) {
#pragma unroll
    for (u64 i = 0; i < Count; ++i) bytes[i] = load_near_end(text, position + 8 * i);
    return;
  }
  const auto* const aligned = reinterpret_cast<const u64*>(text.data() + position - skew);
  u64 here = __ldg(aligned);
#pragma unroll
  for (u32 i = 0; i < Count; ++i) {
    const u64 next = __ldg(aligned + i + 1);
    bytes[i] = here >> 8 * skew | next << 8 << (56 - 8 * skew);
    here = next;
  }
}

inline constexpr u32 top_bits = 0x80808080;

// SWAR: sets the top bit of each byte that is an ASCII space, in four bytes that were XORed with spaces. The
// sums are of seven bits, so none carries into the next byte.
__device__ inline u32 spaces_in(u32 xored) {
  const u32 low = xored & ~top_bits;
  const u32 from_tab = low + 0x57575757;
  const u32 past_return = low + 0x52525252;
  const u32 not_blank = low + 0x7F7F7F7F;
  return ((from_tab & ~past_return) | ~not_blank) & ~xored & top_bits;
}

// Stands in for bytes that were not loaded. It rules out no multi-byte space.
inline constexpr u32 unknown_bytes = 0xA0A0A0A0;

// Sets the top bit of each byte that may start a multi-byte space: C2, E2, and E1 or E3 with 80 two bytes
// later. `next` is the following four bytes. These are rare in any language, so they can be checked one by
// one. A borrow may cause a false positive, but never a false negative.
__device__ inline u32 leads_in(u32 xored, u32 next) {
  const u32 even = (xored ^ 0xC2C2C2C2) & 0xDFDFDFDF;
  const u32 odd = ((xored ^ 0xC1C1C1C1) & 0xFDFDFDFD) | (__funnelshift_r(xored, next, 16) ^ unknown_bytes);
  return (((even - 0x01010101) & ~even) | ((odd - 0x01010101) & ~odd)) & top_bits;
}

// For the eight bytes at `position`: a mask with 0xFF in each byte before the first white space.
__device__ inline u64 letters_in(Bytes text, u64 position, u64 xored, u32 next) {
  const auto low = static_cast<u32>(xored);
  const auto high = static_cast<u32>(xored >> 32);
  u64 found = u64{spaces_in(high)} << 32 | spaces_in(low);
  if (((low | high) & top_bits) != 0) {
    u64 leads = (u64{leads_in(high, next)} << 32 | leads_in(low, high)) & (found - 1);
#pragma unroll 1
    for (; leads != 0; leads &= leads - 1) {
      if (space_at(text, position + __ffsll(static_cast<i64>(leads)) / 8 - 1) != 0) found |= leads & -leads;
    }
  }
  found >>= 7;
  return (found - 1) & ~found;
}

// Loads bytes as 8-byte parts of a key, zeroed from the first white space on. Returns true if there was none.
template <u32 Count>
__device__ bool load_letters(Bytes text, u64 position, u64 (&parts)[Count]) {
  load_bytes(text, position, parts);
  bool unfinished = true;
#pragma unroll
  for (u64 i = 0; i < Count; ++i) {
    const auto next = i + 1 < Count ? static_cast<u32>(parts[i + 1] ^ spaces) : unknown_bytes;
    const u64 letters = unfinished ? letters_in(text, position + 8 * i, parts[i] ^ spaces, next) : 0;
    unfinished = static_cast<i64>(letters) < 0;
    parts[i] = (parts[i] ^ spaces) & letters;
  }
  return unfinished;
}

// Whether a word that reaches `position` ends there.
__device__ inline bool ends_at(Bytes text, u64 position) {
  return position >= text.size() || space_at(text, position) != 0;
}

__device__ inline u32 length_of(u64 part) { return (71 - __clzll(static_cast<i64>(part))) / 8; }

struct Word {
  Key key;               // made from its first 16 bytes
  bool is_long = false;  // it has more than 16
};

__device__ inline Word read_word(Bytes text, u64 position) {
  u64 parts[2];
  const bool full = load_letters(text, position, parts);
  return {{parts[0], parts[1]}, full && !ends_at(text, position + sizeof(Key))};
}

// Reads the key of a word whose length is known and at most 16. The whole warp calls it. `inside` promises
// that the 24 bytes from the aligned address at or before the word are all inside the text.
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

// Whether the word has at most 8 bytes.
__device__ inline bool is_narrow(const Key& key) { return key.high == 0; }

// A key as the tables store it. There a zero half means "not yet written", so neither half may be zero.
__device__ inline Key stored(const Key& key) { return {key.low, is_narrow(key) ? not_a_letter : key.high}; }

// Claims an empty slot for a 16-byte key with two 64-bit atomicCAS. Each half is written once, and the high
// half only by a thread whose low half matches, so the slot ends up with one thread's whole key. `seen` is an
// earlier load of the slot. It gets the final low half, and if that matches `key`, the final high half too.
// Returns true for the one thread that completed the key.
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
