// Reads the word that starts at a given position of a text in device memory, and makes its key.
#pragma once

#include <cstring>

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

// Loads at least `length` of the 16 bytes at any address, as three aligned words of 8 bytes.
__device__ inline uint4 load_unaligned(const u8* address, u32 length = sizeof(uint4)) {
  const auto skew = static_cast<u32>(reinterpret_cast<std::uintptr_t>(address) % 8);
  u32 words[6];
#pragma unroll
  for (u32 i = 0; i < 3; ++i) {
    const uint2 two =
        skew + length > 8 * i ? __ldg(reinterpret_cast<const uint2*>(address - skew) + i) : uint2{};
    memcpy(&words[u64{2} * i], &two, sizeof two);
  }
  const auto word = [&](u32 i) { return skew < 4 ? words[i] : words[i + 1]; };
  const auto part = [&](u32 i) { return __funnelshift_r(word(i), word(i + 1), 8 * skew); };
  return {part(0), part(1), part(2), part(3)};
}

__device__ inline uint4 as_piece(const Key& key) {
  return {static_cast<u32>(key.low), static_cast<u32>(key.low >> 32), static_cast<u32>(key.high),
          static_cast<u32>(key.high >> 32)};
}

__device__ inline uint4 load_piece_near_end(Bytes text, u64 position) {
  return as_piece({load_near_end(text, position), load_near_end(text, position + 8)});
}

// Loads 16 bytes from any position, with spaces past the end.
__device__ inline uint4 load_piece(Bytes text, u64 position) {
  const bool inside = position >= 8 && position + 24 <= text.size();
  return inside ? load_unaligned(&text[position]) : load_piece_near_end(text, position);
}

// The key of a word of up to 16 bytes, from the bytes at its start.
__device__ inline Key key_of(uint4 bytes, u32 length) {
  const auto part = [&](u32 word, u32 i) -> u64 {
    const u32 past_end = __funnelshift_lc(0, ~0U, max(static_cast<int>(8 * length - 32 * i), 0));
    return (word ^ static_cast<u32>(spaces)) & ~past_end;
  };
  return {part(bytes.x, 0) | part(bytes.y, 1) << 32, part(bytes.z, 2) | part(bytes.w, 3) << 32};
}

inline constexpr u32 top_bits = 0x80808080;

// SWAR: sets the top bit of each byte that is a space, in four ASCII bytes that were XORed with spaces. The
// sums are of seven bits, so none carries into the next byte.
__device__ inline u32 ascii_spaces_in(u32 xored) {
  const u32 from_tab = xored + 0x57575757;
  const u32 past_return = xored + 0x52525252;
  const u32 not_blank = xored + 0x7F7F7F7F;
  return ((from_tab & ~past_return) | ~not_blank) & top_bits;
}

// The same for any bytes. It finds only ASCII's spaces.
__device__ inline u32 spaces_in(u32 xored) { return ascii_spaces_in(xored & ~top_bits) & ~xored; }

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

// Loads 16 bytes as a key, zeroed from the first white space on. Returns true if there was none.
__device__ inline bool load_letters(Bytes text, u64 position, Key& key) {
  key = key_of(load_piece(text, position), sizeof(Key));
  const u64 low = letters_in(text, position, key.low, static_cast<u32>(key.high));
  const u64 high = static_cast<i64>(low) < 0 ? letters_in(text, position + 8, key.high, unknown_bytes) : 0;
  key = {key.low & low, key.high & high};
  return static_cast<i64>(high) < 0;
}

// Whether a word that reaches `position` ends there.
__device__ inline bool ends_at(Bytes text, u64 position) {
  return position >= text.size() || space_at(text, position) != 0;
}

__device__ inline u32 length_of(const Key& key) {
  const auto in = [](u64 part) { return (71 - __clzll(static_cast<i64>(part))) / 8; };
  return in(key.low) + in(key.high);
}

struct Word {
  Key key;               // made from its first 16 bytes
  bool is_long = false;  // it has more than 16
};

__device__ inline Word read_word(Bytes text, u64 position) {
  Key key;
  const bool full = load_letters(text, position, key);
  return {key, full && !ends_at(text, position + sizeof(Key))};
}

// Whether the word has at most 8 bytes.
__device__ inline bool is_narrow(const Key& key) { return key.high == 0; }

// A key as the tables store it. There a zero half means "not yet written", so neither half may be zero.
__device__ inline Key stored(const Key& key) { return {key.low, is_narrow(key) ? not_a_letter : key.high}; }
__device__ inline Key unstored(const Key& key) { return {key.low, key.high == not_a_letter ? 0 : key.high}; }

// Claims an empty slot for a 16-byte key with two 64-bit atomicCAS. Each half is written once, and the high
// half only by a thread whose low half matches, so the slot ends up with one thread's whole key. `seen` is an
// earlier load of the slot. It gets the final low half, and if that matches `key`, the final high half too.
__device__ inline void claim(Key* slot, const Key& key, Key& seen) {
  const auto set = [](u64* half, u64 value) -> u64 {
    return atomicCAS(reinterpret_cast<unsigned long long*>(half), 0, value);
  };
  if (seen.low == 0) seen.low = set(&slot->low, key.low);
  if (seen.low == 0) seen.low = key.low;
  if (seen.low != key.low || seen.high != 0) return;
  seen.high = set(&slot->high, key.high);
  if (seen.high == 0) seen.high = key.high;
}

}  // namespace tally::word_frequency
