// A block's counts in shared memory for slots of the global table, so that the atomics of a frequent word of
// any length stay in the multiprocessor. It is direct-mapped, and nothing is evicted: the more frequent a
// word, the earlier it comes, and the likelier it is to get its entry.
#pragma once

#include <algorithm>
#include <bit>

#include "variants/word_frequency/detail/global_table.cuh"

namespace tally::word_frequency {

class SlotCache {
 public:
  // The largest cache in this many bytes, of which there are at least 8.
  static u32 index_bits_for(u32 bytes) { return std::min<u32>(std::bit_width(bytes / sizeof(u32)) - 1, 15); }
  static u32 bytes_for(u32 index_bits) { return sizeof(u32) << index_bits; }

  // `memory` must be zeroed before the first add().
  __device__ SlotCache(u8* memory, u32 index_bits)
      : entries_(reinterpret_cast<u32*>(memory)), index_bits_(index_bits) {}

  // Adds one to each active lane's slot, and returns whether the table is full. The whole warp calls it.
  __device__ bool add(const GlobalTable& table, bool active, u32 slot) const {
    u32* const entry = &entries_[slot & ((1U << index_bits_) - 1)];
    const u32 tag = (slot >> index_bits_) + 1;
    u32 seen = *entry;
    const bool claims = (seen == 0) & (tag < half_range);  // which is false for no_slot
    if (__any_sync(all_lanes, claims) != 0) {
      if (claims) seen = atomicCAS(entry, 0, tag);
      seen = claims && seen == 0 ? tag : seen;
      __syncwarp();
    }
    const bool cached = seen % half_range == tag;
    const u32 old = cached ? atomicAdd(entry, half_range) : 0;
    if (old >= 0 - half_range) atomic_add(table.count_of(slot), half_range);  // the count has wrapped
    return table.add_one_at(active && !cached, slot);
  }

  // The whole block calls it, after synchronising.
  __device__ void flush(const GlobalTable& table) const {
    for (const u32 i : block_stride(1U << index_bits_)) {
      const u32 entry = entries_[i];
      if (entry >= half_range)
        atomic_add(table.count_of((entry % half_range - 1) << index_bits_ | i), entry / half_range);
    }
  }

 private:
  // An entry has a count in its high half. Its low half is a tag, which is the rest of the slot's index plus
  // one.
  static constexpr u32 half_range = 1U << 16;

  u32* entries_;
  u32 index_bits_;
};

}  // namespace tally::word_frequency
