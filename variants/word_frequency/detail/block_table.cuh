// A block's hash table in shared memory, for words of up to 16 bytes. Nothing is evicted: a word that finds
// no free slot goes to the global table. Frequent words tend to come early, so most of them get one.
#pragma once

#include <algorithm>
#include <bit>

#include "variants/word_frequency/word_queue.cuh"

namespace tally::word_frequency {

inline constexpr u32 max_block_threads = 1024;

// A block's threads, and its share of a multiprocessor's shared memory. Taking all of that leaves little L1
// cache, but the larger tables gain more than that loses.
struct BlockShape {
  u32 threads;
  u32 bytes;

  // `bytes_per_thread` is the shared memory that the kernel needs besides its tables.
  BlockShape(const Resources& resources, u64 bytes_per_thread) {
    constexpr u64 kib = 1024;  // CUDA reserves this much for each block
    const u64 all = resources.device().shared_bytes;
    // On a device with little shared memory, use fewer threads, so that the tables get at least half.
    const u64 max_threads = std::min<u64>(max_block_threads, std::bit_floor(all / 2 / bytes_per_thread));
    threads = static_cast<u32>(std::min<u64>(resources.tuning("block"), max_threads));
    bytes = static_cast<u32>((all + kib) * threads / max_threads / kib * kib - kib);
  }
};

// Adds a block's counts to the global table. The whole block calls it, once its word queues are empty. Blocks
// start at different slots, so that they do not all contend for the same words. The global table has a long
// latency, so a warp queues the occupied slots and adds 32 at a time.
template <class KeyIn>
__device__ void flush_slots(const GlobalTable& table, bool full, Span<const u32> counts,
                            const KeyIn& key_in) {
  const auto slots = static_cast<u32>(counts.size());
  const u32 start = __umulhi(blockIdx.x * 0x9E3779B1U, slots);
  WarpQueue queue(threadIdx.x / warp_lanes * WarpQueue::room);
  const auto add = [&](bool active, u32 slot) {
    full = full || table.add(key_in(slot), active ? counts[slot] : 0);
  };
  for (u32 i = threadIdx.x; i - lane_index() < slots; i += blockDim.x) {
    const u32 slot = start + i < slots ? start + i : start + i - slots;
    const bool used = i < slots && counts[slot] != 0;
    queue.push(__ballot_sync(all_lanes, used), used, slot, add);
  }
  queue.drain(add);
}

class BlockTable {
 public:
  static constexpr u32 slot_bytes = sizeof(Key) + sizeof(u32);

  // A multiple of four, which keeps what follows the table aligned.
  static u32 slots_in(u64 bytes) { return static_cast<u32>(bytes / slot_bytes / 4 * 4); }

  // `memory` must be zeroed before the first add().
  __device__ BlockTable(u8* memory, u32 slots, u64 hash_mask)
      : keys_(reinterpret_cast<Key*>(memory)),
        counts_(reinterpret_cast<u32*>(keys_ + slots)),
        slots_(slots),
        hash_mask_(static_cast<u32>(hash_mask)) {}

  // Tries two slots, and returns whether the word was counted here. The whole warp calls it.
  __device__ bool add(bool active, const Key& word) const {
    const Key key = stored(word);
    u32 slot = __umulhi(quick_hash(key.low + key.high * 0x632BE5AB) & hash_mask_, slots_ - 1);
    Key seen = {};
    if (active) seen = keys_[slot];
    if (seen.high != 0 && !(seen == key)) seen = keys_[++slot];
    const bool open = active && seen.high == 0;
    if (__any_sync(all_lanes, open) != 0 && open) claim(&keys_[slot], key, seen);
    const bool counted = seen == key;
    if (counted) atomicAdd(&counts_[slot], 1);
    return counted;
  }

  // The whole block calls it, after synchronising.
  __device__ void flush(const GlobalTable& table, bool full) const {
    flush_slots(table, full, {counts_, slots_}, [&](u32 slot) { return keys_[slot]; });
  }

 private:
  Key* keys_;
  u32* counts_;
  u32 slots_;
  u32 hash_mask_;
};

}  // namespace tally::word_frequency
