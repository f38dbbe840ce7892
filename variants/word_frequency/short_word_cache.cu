// A software cache in shared memory, with a branch-free fast path. Most words are short and frequent, and
// take under 40 instructions: a lane extracts each of its words of up to 8 bytes from the tile, compares it
// with two cached keys, and increments a count. Misses are only noted there. They are queued, and full warps
// take them through the slow path: claiming a slot, a second table for words of up to 16 bytes, and the
// global table. The larger the vocabulary, the more words miss.

#include "variants/word_frequency/detail/narrow_table.cuh"
#include "variants/word_frequency/growing_table.cuh"
#include "variants/word_frequency/word_queue.cuh"

namespace tally::word_frequency {
namespace {

// The whole warp calls it.
__device__ u32 warp_max(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(all_lanes, value);
#else
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2)
    value = max(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
#endif
}

// A lane's bytes and the next 8, copied to shared memory because registers cannot be indexed dynamically. A
// lane's 32-bit words are 32 apart, so there are no bank conflicts. The last row is read but never used.
class LaneBytes {
 public:
  static constexpr u32 rows = lane_words + 3;

  __device__ explicit LaneBytes(u32* for_block)
      : column_(for_block + threadIdx.x / warp_lanes * u64{rows} * warp_lanes + lane_index()) {}

  // The whole warp calls it.
  __device__ void store(const LanePart& part) const {
#pragma unroll
    for (u32 i = 0; i < rows - 1; ++i) {
      const u32 word = part.words[i % lane_words];
      column_[u64{i} * warp_lanes] = i < lane_words ? word : __shfl_down_sync(all_lanes, word, 1);
    }
  }

  // The top-aligned key of a word of up to 8 bytes.
  __device__ u64 key_at(u32 byte, u32 length) const {
    // The empty asm statements keep the compiler from merging these two steps into a longer sequence.
    u32 bits = 8 * byte;
    asm("" : "+r"(bits));
    u32 first = bits & ~31U;
    asm("" : "+r"(first));
    const u32* const row = column_ + first;
    const u32 words[] = {row[0], row[warp_lanes], row[u64{2} * warp_lanes]};
    const u64 bytes =
        u64{__funnelshift_r(words[1], words[2], bits)} << 32 | __funnelshift_r(words[0], words[1], bits);
    // In PTX an oversized shift gives zero, where in C++ it would be undefined.
    u64 key = 0;
    asm("shl.b64 %0, %1, %2;" : "=l"(key) : "l"(bytes), "r"(64 - 8 * length));
    return key;
  }

 private:
  u32* column_;
};

// A block's shared memory holds the queues, the lanes' bytes, and then the two tables.
struct Layout {
  static constexpr u32 bytes_per_thread = LaneBytes::rows * sizeof(u32) + WordQueue::bytes_a_thread;
  // The table for words of 9 to 16 bytes gets a twelfth. They are few, but without it a frequent one would
  // contend in the global table.
  static constexpr u32 wide_divisor = 12;

  BlockShape block;
  u64 hash_mask;
  u32 wide_start = block.threads * bytes_per_thread;
  u32 wide_slots = BlockTable::slots_in((block.bytes - wide_start) / wide_divisor);
  NarrowTable::Shape narrow{wide_start + wide_slots * BlockTable::slot_bytes, block.bytes, hash_mask};
};

__global__ void __launch_bounds__(max_block_threads)
    count_words(const __grid_constant__ GlobalTable table, Tiles tiles, Layout layout) {
  WordQueue missed_words(table, tiles);
  const LaneBytes bytes(WordQueue::after<u32>());
  const NarrowTable narrow(layout.narrow);
  const BlockTable wide(shared_memory<u8>() + layout.wide_start, layout.wide_slots, table.hash_mask);

  const auto add_missed = [&](bool active, const Key& key) {
    const bool in_narrow = narrow.add(active && is_narrow(key), top_aligned(key));
    const bool in_wide = wide.add(active && !is_narrow(key), key);
    return table.add_one(active && !in_narrow && !in_wide, key);
  };
  clear_shared_memory(layout.block.bytes);
  __syncthreads();
  read_parts(table.text, tiles, missed_words.full, [&](const LanePart& part) {
    bytes.store(part);
    // Lanes with no word left run the same instructions to no effect, since divergence would cost more.
    u32 missed = part.starts;
    u32 starts = part.narrow_starts();
    const auto find_next = [&] {
      const u32 before = starts;
      const u32 start = take_highest(starts);
      return narrow.find(bytes.key_at(LanePart::byte_of(start), part.length_of(start)), before, starts,
                         missed);
    };
#pragma unroll 1
    for (int left = warp_max(__popc(starts)); left > 0; left -= 2) {
      const u32 found[] = {find_next(), find_next()};
      narrow.count(found[0]);
      narrow.count(found[1]);
    }
    missed_words.push(part, missed, add_missed);
  });
  missed_words.drain(add_missed);
  __syncthreads();
  narrow.flush(table, missed_words.full);
  wide.flush(table, missed_words.full);
}

class ShortWordCache {
 public:
  ShortWordCache(const Setup& setup, u64 capacity, Resources& resources)
      : table_(setup, capacity, resources),
        layout_{BlockShape(resources, Layout::bytes_per_thread), setup.hash_mask},
        residency_(count_words, layout_.block.threads, layout_.block.bytes, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    table_.count(input.text, output, stream, [&](const GlobalTable& table, Tiles tiles) {
      launch(count_words, tiles.grid(residency_), stream, table, tiles, layout_);
    });
  }

 private:
  GrowingTable table_;
  Layout layout_;
  Residency residency_;
};

TALLY_VARIANT(ShortWordCache, .summary = "Short words hit a cache in shared memory; only the rest are queued",
              .role = Role::champion, .uses_host = true, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::word_frequency
