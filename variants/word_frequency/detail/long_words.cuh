// Words of over 16 bytes cannot be their own keys. Their key in the global table is their length, 16 bits of
// a hash and the position of one occurrence, and a match is confirmed by comparing the text.
#pragma once

#include "variants/word_frequency/detail/global_table.cuh"

namespace tally::word_frequency {

inline constexpr u32 piece_bytes = sizeof(uint4);
// Up to this length each lane reads its own word, which is quicker than the warp reading them one by one.
inline constexpr u32 max_bytes_per_lane = 256;
// Stands for the length of a word that must still be measured.
inline constexpr u32 unknown_length = 255;

__device__ inline u64 length_of_long(const Key& key) { return key.low >> 24; }

// Calls `visit(lane)` for each lane that `wants` it. The whole warp calls both.
template <class Visit>
__device__ void for_each_lane(bool wants, const Visit& visit) {
  for (u32 waiting = __ballot_sync(all_lanes, wants); waiting != 0; waiting &= waiting - 1)
    visit(__ffs(static_cast<int>(waiting)) - 1);
}

// The length of the word at `position`. The whole warp calls it, with one position.
__device__ inline u64 measure_word(Bytes text, u64 position) {
  for (u64 offset = lane_index() * u64{piece_bytes};; offset += u64{warp_lanes} * piece_bytes) {
    Key letters;
    const u32 ended = __ballot_sync(all_lanes, !load_letters(text, position + offset, letters));
    if (ended != 0)
      return __shfl_sync(all_lanes, offset + length_of(letters), __ffs(static_cast<int>(ended)) - 1);
  }
}

// A word is read in pieces of 16 bytes. The last overlaps the one before, so none needs a mask. This returns
// the sum of `term(offset)` over the pieces of one word, which the whole warp reads.
template <class Term>
__device__ u64 sum_by_warp(u64 length, const Term& term) {
  u64 sum = 0;
#pragma unroll 1
  for (u64 offset = lane_index() * u64{piece_bytes}; offset < length; offset += u64{warp_lanes} * piece_bytes)
    sum += term(min(offset, length - piece_bytes));
  return warp_sum(sum);
}

// Whether one lane reads the word. It loads without checks, so the aligned loads must stay within the text.
__device__ inline bool suits_one_lane(Bytes text, u64 position, u64 length) {
  return length <= max_bytes_per_lane && position >= reinterpret_cast<std::uintptr_t>(&text[position]) % 8 &&
         position + length + 8 <= text.size();
}

// This and the next are called by the whole warp.
__device__ inline u64 hash_long(Bytes text, bool active, u64 position, u64 length) {
  const bool own = active && suits_one_lane(text, position, length);
  u64 hash = 0;
  if (own) {
    const u8* const word = &text[position];
    const auto last = static_cast<u32>(length) - piece_bytes;
    hash = hash_piece(load_unaligned(word), 0) + hash_piece(load_unaligned(word + last), last);
#pragma unroll 1
    for (u32 offset = piece_bytes; offset < last; offset += piece_bytes)
      hash += hash_piece(load_unaligned(word + offset), offset);
  }
  for_each_lane(active && !own, [&](int lane) {
    const u64 word = __shfl_sync(all_lanes, position, lane);
    const u64 sum = sum_by_warp(__shfl_sync(all_lanes, length, lane), [&](u64 offset) {
      return hash_piece(load_piece(text, word + offset), static_cast<u32>(offset));
    });
    if (lane_index() == static_cast<u32>(lane)) hash = sum;
  });
  return hash;
}

// Whether an active lane's word differs from the one of the same length at `other`.
__device__ inline bool long_words_differ(Bytes text, bool active, u64 position, u64 other, u64 length) {
  const auto difference = [](uint4 a, uint4 b) {
    return (a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.w ^ b.w);
  };
  const bool own = active && suits_one_lane(text, position, length) && suits_one_lane(text, other, length);
  u32 differences = 0;
  if (own) {
    const auto at = [&](u32 offset) {
      return difference(load_unaligned(&text[position] + offset), load_unaligned(&text[other] + offset));
    };
    const auto last = static_cast<u32>(length) - piece_bytes;
    differences = at(0) | at(last);
#pragma unroll 1
    for (u32 offset = piece_bytes; offset < last; offset += piece_bytes) differences |= at(offset);
  }
  for_each_lane(active && !own, [&](int lane) {
    const u64 words[] = {__shfl_sync(all_lanes, position, lane), __shfl_sync(all_lanes, other, lane)};
    const u64 unequal = sum_by_warp(__shfl_sync(all_lanes, length, lane), [&](u64 offset) {
      return min(difference(load_piece(text, words[0] + offset), load_piece(text, words[1] + offset)), 1U);
    });
    if (lane_index() == static_cast<u32>(lane)) differences = unequal != 0 ? 1 : 0;
  });
  return differences != 0;
}

// Finds or inserts each active lane's long word, like GlobalTable::find. The whole warp calls it.
__device__ inline u32 find_long(const GlobalTable& table, bool active, u64 position, u64 length) {
  const u64 hash = hash_long(table.text, active, position, length);
  const Key key{Key::low_of_long(length << 16 | ((hash & table.hash_mask) >> 16 & 0xFFFF)), position + 1};
  GlobalTable::Probe probe = table.probe_for(hash);
  bool open = active;
  do {
    const u64 other = table.seek(open, key, probe) - 1;
    open = long_words_differ(table.text, open && probe.slot != no_slot && other != position, position, other,
                             length);
    if (open) open = table.advance(probe);
  } while (__any_sync(all_lanes, open) != 0);
  return active ? probe.slot : no_slot;
}

// The same, where a length may be `unknown_length`.
__device__ inline u32 measure_and_find_long(const GlobalTable& table, bool active, u64 position, u64 length) {
  for_each_lane(active && length == unknown_length, [&](int lane) {
    const u64 measured = measure_word(table.text, __shfl_sync(all_lanes, position, lane));
    if (lane_index() == static_cast<u32>(lane)) length = measured;
  });
  return find_long(table, active, position, length);
}

}  // namespace tally::word_frequency
