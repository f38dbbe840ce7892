// SWAR (SIMD within a register): eight bytes of text in one integer, with the first byte lowest. A loop over
// bytes would mispredict the end of nearly every cell.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "harness/api/types.hpp"

namespace tally::datasets {

static_assert(std::endian::native == std::endian::little);

constexpr u64 in_each_byte(u8 value) { return value * u64{0x0101010101010101}; }
inline constexpr u64 top_bits = in_each_byte(0x80);

inline u64 load_word(const char* at) {
  u64 word = 0;
  std::memcpy(&word, at, sizeof(word));
  return word;
}

// Element n masks the first n bytes.
inline constexpr std::array first_bytes = [] {
  std::array<u64, 9> masks{};
  for (u64 count = 1; count < masks.size(); ++count) masks[count] = masks[count - 1] << 8 | 0xFF;
  return masks;
}();

// Sets the top bit of each byte that is less than `limit`, which is 1 to 128.
constexpr u64 bytes_below(u64 word, u8 limit) {
  return ~(((word & ~top_bits) + in_each_byte(0x80 - limit)) | word) & top_bits;
}

constexpr u64 upper_case_word(u64 word) {
  return word ^ (bytes_below(word, 'z' + 1) & ~bytes_below(word, 'a')) >> 2;
}

}  // namespace tally::datasets
