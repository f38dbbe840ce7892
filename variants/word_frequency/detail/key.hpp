// A word of up to 16 bytes is its own key, so comparing words is comparing two integers. Each byte is XORed
// with a space. No word contains a space, so no byte becomes zero, and zeros can pad a key and mark an empty
// slot without reserving any word. Likewise no word starts with a line feed, so that marks a long word's key.
#pragma once

#include "harness/api/types.hpp"

namespace tally::word_frequency {

inline constexpr u64 spaces = 0x2020202020202020;
inline constexpr u64 not_a_letter = '\n' ^ ' ';

struct alignas(16) Key {
  u64 low = 0;
  u64 high = 0;

  TALLY_HOST_DEVICE bool operator==(const Key& other) const {
    return ((low ^ other.low) | (high ^ other.high)) == 0;
  }

  // A longer word's key has its hash in the low half. Each table keeps the word's location in its own way.
  TALLY_HOST_DEVICE static u64 low_of_long(u64 hash) { return hash << 8 | not_a_letter; }
  TALLY_HOST_DEVICE bool is_long() const { return static_cast<u8>(low) == not_a_letter; }
};

// A hash whose high bits are the best mixed.
TALLY_HOST_DEVICE inline u64 mix(u64 low, u64 high) {
  const u64 sum = low * 0x9E3779B97F4A7C15 + high * 0xC2B2AE3D27D4EB4F;
  return (sum ^ sum >> 32) * 0xD6E8FEB86659FD93;
}

}  // namespace tally::word_frequency
