// Privatization per thread: each thread has its own direct-mapped cache, so a hit needs no atomic. But shared
// memory holds only about 17 words per thread, so most words miss and go to the global table. A word that has
// been seen twice is never evicted, which keeps the most frequent ones out of that table.

#include "variants/word_frequency/detail/block_table.cuh"
#include "variants/word_frequency/growing_table.cuh"
#include "variants/word_frequency/word_queue.cuh"

namespace tally::word_frequency {
namespace {

// A slot holds a word of up to 8 bytes and its count.
constexpr u32 slot_bytes = sizeof(u64) + sizeof(u32);

__global__ void __launch_bounds__(max_block_threads)
    count_words(const __grid_constant__ GlobalTable table, Tiles tiles, u32 slots) {
  // A thread's slots are blockDim.x apart, so there are no bank conflicts.
  u64* const all_keys = WordQueue::after<u64>();
  u64* const keys = all_keys + threadIdx.x;
  u32* const counts = reinterpret_cast<u32*>(all_keys + u64{slots} * blockDim.x) + threadIdx.x;
  clear_shared_memory(blockDim.x * (WordQueue::bytes_a_thread + slots * slot_bytes));
  __syncthreads();

  WordQueue queue(table, tiles);
  read_words(table.text, tiles, queue, [&](bool active, Key key) {
    if (active && is_narrow(key)) {
      const u32 i = __umulhi(quick_hash(key.low) & table.hash_mask, slots) * blockDim.x;
      if (keys[i] == key.low) {
        ++counts[i];
        active = false;
      } else if (counts[i] < 2) {
        // The evicted word goes to the global table instead of this one.
        const u64 evicted = keys[i];
        keys[i] = key.low;
        key.low = evicted;
        active = counts[i] == 1;
        counts[i] = 1;
      }
    }
    return table.add_one(active, key);
  });
  for (u32 i = 0; i < slots * blockDim.x && !queue.full; i += blockDim.x)
    queue.full = table.add({keys[i]}, counts[i]);
}

class ThreadPrivate {
 public:
  // One block takes all of a multiprocessor's shared memory, so fewer threads get larger tables.
  ThreadPrivate(const Setup& setup, u64 capacity, Resources& resources)
      : table_(setup, capacity, resources, Counts::apart),
        threads_(resources.tuning("block")),
        slots_(static_cast<u32>((resources.device().shared_bytes / threads_ - WordQueue::bytes_a_thread) /
                                slot_bytes)),
        residency_(count_words, threads_, threads_ * (WordQueue::bytes_a_thread + u64{slots_} * slot_bytes),
                   resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    table_.count(input.text, output, stream, [&](const GlobalTable& table, Tiles tiles) {
      launch(count_words, tiles.grid(residency_), stream, table, tiles, slots_);
    });
  }

 private:
  GrowingTable table_;
  u64 threads_;
  u32 slots_;
  Residency residency_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "One small table per thread, in front of the global one",
              .uses_host = true, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::word_frequency
