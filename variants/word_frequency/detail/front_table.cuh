// One BlockTable in front of the global table, as `shared_private` and `texture_broadcast` use it.
#pragma once

#include "variants/word_frequency/detail/block_table.cuh"
#include "variants/word_frequency/growing_table.cuh"
#include "variants/word_frequency/word_queue.cuh"

namespace tally::word_frequency {

// Counts the words for which `wanted(key)` is true. Only blocks with blockIdx.y == 0 count the long words.
template <class Wanted, class Loads = PlainLoads>
__device__ void count_through_block(const GlobalTable& table, Tiles tiles, u32 slots, Wanted wanted,
                                    Loads loads = {}) {
  const u32 queue_bytes = blockDim.x * WordQueue::bytes_a_thread;
  const BlockTable front(shared_memory<u8>() + queue_bytes, slots, table.hash_mask);
  WordQueue queue(table, tiles);
  queue.counts_long_words = blockIdx.y == 0;
  clear_shared_memory(queue_bytes + slots * BlockTable::slot_bytes);
  __syncthreads();
  const auto on_key = [&](bool active, const Key& key) {
    active = active && wanted(key);
    const bool counted = front.add(active, key);
    return table.add_one(active && !counted, key);
  };
  read_words(table.text, tiles, queue, on_key, loads);
  __syncthreads();
  front.flush(table, queue.full);
}

struct FrontShape : BlockShape {
  u32 slots = BlockTable::slots_in(bytes - threads * WordQueue::bytes_a_thread);

  explicit FrontShape(const Resources& resources) : BlockShape(resources, WordQueue::bytes_a_thread) {}
};

}  // namespace tally::word_frequency
