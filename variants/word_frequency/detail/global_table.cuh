// The device's side of the hash table in global memory, which every GPU variant ends in. It uses open
// addressing with linear probing. Nothing counts the insertions, since that counter would serialize them: the
// table is full when a probe gets too long. Whole warps call the functions that add to it, which return
// whether it is full.
#pragma once

#include "variants/word_frequency/detail/words.cuh"

namespace tally::word_frequency {

struct TableTotals {
  u64 full;  // a probe gave up, so the pass must be repeated
  // These three are the listing kernel's.
  u64 words;
  u64 letters;
  u64 finished_blocks;
};

inline constexpr u32 no_slot = ~0U;

// A word's hash is the sum of this over its pieces of 16 bytes. It is UMAC's NH, with keys made from the
// offset.
__device__ inline u64 hash_piece(uint4 v, u32 offset) {
  const u32 n = offset + 1;
  return u64{v.x + n * 0x9E3779B1} * (v.y + n * 0x85EBCA6B) +
         u64{v.z + n * 0xC2B2AE35} * (v.w + n * 0x27D4EB2F);
}

// Two instructions. Alone, it is good enough where a collision only sends a word to the global table.
__device__ inline u32 quick_hash(u64 part) {
  return static_cast<u32>(part) * 0x9E3779B1U + static_cast<u32>(part >> 32) * 0x85EBCA6BU;
}

struct GlobalTable {
  Bytes text;
  // Keys and counts are either interleaved or two arrays. The strides are in bytes.
  u8* keys;
  u8* counts;
  u32 key_stride;
  u32 count_stride;
  u32 size;
  u32 max_probes;
  u32 salt;  // gives each pass another layout, so that a list in one table's order does not cluster in the
             // next
  u64 hash_mask;
  TableTotals* totals;

  struct Probe {
    u32 slot;  // no_slot once it has given up
    u32 left;
  };

  __device__ Key* key_in(u32 slot) const { return reinterpret_cast<Key*>(keys + u64{slot} * key_stride); }
  __device__ u64* count_of(u32 slot) const {
    return reinterpret_cast<u64*>(counts + u64{slot} * count_stride);
  }

  __device__ Probe probe_for(u64 hash) const {
    const u32 folded = (quick_hash(hash) & static_cast<u32>(hash_mask)) + salt;
    return {__umulhi((folded ^ folded >> 15) * 0x2C1B3C6D, size), max_probes};
  }

  __device__ bool advance(Probe& probe) const {
    const bool goes_on = --probe.left != 0;
    probe.slot = !goes_on ? no_slot : probe.slot + 1 == size ? 0 : probe.slot + 1;
    if (!goes_on) totals->full = 1;
    return goes_on;
  }

  // Each `open` lane probes until it finds `key`, or for a long word any key with the same low half, and
  // returns that key's high half. It puts `key` into an empty slot. Lanes stay in the loop together: if they
  // left it one by one, the warp would not reconverge for the code after it.
  __device__ u64 seek(bool open, const Key& key, Probe& probe) const {
    const u64 high_mask = key.is_long() ? 0 : ~u64{0};
    Key seen = key;
    const auto differs = [&] {
      return ((seen.low ^ key.low) | ((seen.high ^ key.high) & high_mask)) != 0 || seen.high == 0;
    };
    while (true) {
      if (open) {
        // L1 may be stale, but a key is written only once, and claim() corrects a slot that seems empty.
        asm volatile("ld.global.ca.v2.u64 {%0, %1}, [%2];"
                     : "=l"(seen.low), "=l"(seen.high)
                     : "l"(key_in(probe.slot)));
      }
      open &= differs();
      if (__any_sync(all_lanes, open) == 0) return seen.high;
      const bool empty = open & ((seen.low == 0) | (seen.high == 0));
      if (__any_sync(all_lanes, empty) != 0) {
        if (empty) claim(key_in(probe.slot), key, seen);
        __syncwarp();
        open &= differs();
      }
      if (open) open = advance(probe);
    }
  }

  // Finds or inserts a word of up to 16 bytes. Returns no_slot if the lane is idle or the table is full.
  __device__ u32 find(bool active, const Key& key) const {
    const Key wanted = stored(key);
    Probe probe = probe_for(hash_piece(as_piece(wanted), 0));
    seek(active, wanted, probe);
    return active ? probe.slot : no_slot;
  }

  // Lanes with nothing to add give a count of zero.
  __device__ bool add(const Key& key, u32 count) const { return add_at(find(count != 0, key), count); }

  __device__ bool add_at(u32 slot, u64 count) const {
    if (count != 0 && slot != no_slot) atomic_add(count_of(slot), count);
    return __any_sync(all_lanes, count != 0 && slot == no_slot) != 0;
  }

  // Cheap warp aggregation: lanes with the same slot as the last active lane share one atomic.
  __device__ bool add_one_at(bool active, u32 slot) const {
    const u32 last = 31 - __clz(static_cast<int>(__ballot_sync(all_lanes, active)));
    const bool alike = __shfl_sync(all_lanes, slot, static_cast<int>(last)) == slot && active;
    const u32 together = __popc(__ballot_sync(all_lanes, alike));
    return add_at(slot, lane_index() == last ? together : active && !alike ? 1U : 0U);
  }
  __device__ bool add_one(bool active, const Key& key) const { return add_one_at(active, find(active, key)); }

  // Full warp aggregation: adds one to each active lane's slot, with one atomic per distinct slot.
  // __match_any_sync takes a step for each of those.
  __device__ bool add_matched(bool active, u32 slot) const {
    const u32 alike = __match_any_sync(all_lanes, slot) & __ballot_sync(all_lanes, active);
    return add_at(slot, alike >> lane_index() == 1 ? __popc(alike) : 0);
  }
};

}  // namespace tally::word_frequency
