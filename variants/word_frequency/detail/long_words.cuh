// Words of over 16 bytes cannot be their own keys. Their key in the global table is a hash and the position
// of one occurrence, and a match is confirmed by comparing the text. `Lanes` threads read such a word
// together: either 1 or a whole warp.
#pragma once

#include "variants/word_frequency/detail/global_table.cuh"

namespace tally::word_frequency {

inline constexpr u32 step_parts = 2;
inline constexpr u32 step_bytes = 8 * step_parts;
// Up to this length each lane reads its own word, which is quicker than the warp reading them one by one.
inline constexpr u64 max_bytes_per_lane = 256;

struct LengthAndHash {
  u64 length = 0;
  u64 hash = 0;
};

// With one lane, it stops at max_bytes_per_lane.
template <u32 Lanes>
__device__ LengthAndHash measure_word(Bytes text, u64 position) {
  LengthAndHash measure;
  for (u64 offset = threadIdx.x % Lanes * u64{step_bytes};; offset += u64{Lanes} * step_bytes) {
    u64 parts[step_parts];
    const bool ended = !load_letters(text, position + offset, parts);
    const bool after_end = Lanes > 1 && (__ballot_sync(all_lanes, ended) & ((1U << lane_index()) - 1)) != 0;
#pragma unroll
    for (u64 i = 0; i < step_parts; ++i) {
      if (after_end || parts[i] == 0) break;
      measure.length += length_of(parts[i]);
      measure.hash += mix(parts[i], offset + i);
    }
    if (any_of<Lanes>(ended) || (Lanes == 1 && measure.length >= max_bytes_per_lane)) break;
  }
  if (Lanes > 1) measure = {warp_sum(measure.length), warp_sum(measure.hash)};
  return measure;
}

// Whether the word at `other` is the one of `length` bytes at `position`.
template <u32 Lanes>
__device__ bool same_word(Bytes text, u64 position, u64 length, u64 other) {
  u64 differing = 0;
#pragma unroll 1
  for (u64 offset = threadIdx.x % Lanes * u64{step_bytes}; offset < length;
       offset += u64{Lanes} * step_bytes) {
    u64 mine[step_parts];
    u64 theirs[step_parts];
    load_bytes(text, position + offset, mine);
    load_bytes(text, other + offset, theirs);
#pragma unroll
    for (u64 i = 0, at = offset; i < step_parts; ++i, at += 8) {
      if (at < length) differing |= (mine[i] ^ theirs[i]) << 8 * (at + 8 - min(at + 8, length));
    }
  }
  return !any_of<Lanes>(differing != 0) && ends_at(text, other + length);
}

template <u32 Lanes>
__device__ Slot* find_long(const GlobalTable& table, u64 position, LengthAndHash measure) {
  const Key key{Key::low_of_long((measure.hash ^ measure.hash >> 32) & table.hash_mask), position + 1};
  Slot* const home = table.home_of(mix(key.low, 0));
  const auto is_same = [&](const Key& seen) {
    return seen.low == key.low && same_word<Lanes>(table.text, position, measure.length, seen.high - 1);
  };
  return table.probe<Lanes>(key, home, GlobalTable::load_key(home), is_same,
                            [&](Slot* slot) { return table.record_long_word(slot, measure.length); });
}

// Counts each active lane's long word, and returns whether the table is full. The whole warp calls it. It is
// not inlined, so that it takes no registers from the loops that count the other words.
static __device__ __noinline__ bool add_long(const GlobalTable& table, bool active, u64 position) {
  const LengthAndHash measure = active ? measure_word<1>(table.text, position) : LengthAndHash{};
  const bool too_long = measure.length >= max_bytes_per_lane;
  Slot* slot = active && !too_long ? find_long<1>(table, position, measure) : nullptr;
  for (u32 waiting = __ballot_sync(all_lanes, too_long); waiting != 0; waiting &= waiting - 1) {
    const int lane = __ffs(static_cast<int>(waiting)) - 1;
    const u64 theirs = __shfl_sync(all_lanes, position, lane);
    Slot* const found = find_long<warp_lanes>(table, theirs, measure_word<warp_lanes>(table.text, theirs));
    if (lane_index() == static_cast<u32>(lane)) slot = found;
  }
  return table.add_matched(active, slot);
}

}  // namespace tally::word_frequency
