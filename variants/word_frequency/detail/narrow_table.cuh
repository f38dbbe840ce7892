// A block's hash table in shared memory for narrow words, those of up to 8 bytes. Nothing is evicted.
#pragma once

#include "variants/word_frequency/detail/block_table.cuh"

namespace tally::word_frequency {

// This table's keys are top-aligned, with the padding in the low bytes, since shifting out the bytes after a
// word takes fewer instructions than masking them.
__device__ inline u64 top_aligned(u64 bytes, u32 length) {
  // In PTX an oversized shift gives zero, where in C++ it would be undefined.
  u64 key = 0;
  asm("shl.b64 %0, %1, %2;" : "=l"(key) : "l"(bytes), "r"(64 - 8 * length));
  return key;
}
__device__ inline u64 top_aligned(const Key& key) {
  return key.low << (__clzll(static_cast<i64>(key.low)) & 56);
}
__device__ inline Key bottom_aligned(u64 key) { return {key >> ((__ffsll(static_cast<i64>(key)) - 1) & 56)}; }

// Two-way set-associative: with one slot per hash, a rare word that comes first could shut out "the". Most
// words are in their first slot, so the second slots are a separate array, and loads of the first use all
// banks.
class NarrowTable {
 public:
  // Computed on the host, since a kernel with no spare register would recompute it for every word.
  struct Shape {
    u32 start;       // byte offset in the block's shared memory
    u32 pairs;       // of slots; after their counts comes one dummy count, which misses increment
    u32 hash_range;  // `pairs`, or fewer when verify forces collisions
    u32 second_offset = pairs * sizeof(u64);

    Shape(u32 first, u32 end, u64 hash_mask)
        : start(first),
          pairs((end - first - sizeof(u32)) / (2 * (sizeof(u64) + sizeof(u32)))),
          hash_range(pairs & static_cast<u32>(hash_mask)) {}
  };

  __device__ explicit NarrowTable(const Shape& shape)
      : shape_(shape),
        keys_(reinterpret_cast<u64*>(shared_memory<u8>() + shape.start)),
        first_(__cvta_generic_to_shared(keys_)),
        dummy_(first_ + 2 * shape.second_offset) {}

  // Returns the shared-memory address of the word's key, or of the dummy slot on a miss. `before` and `after`
  // are the mask of word starts with and without this word's bit; on a hit that bit is cleared in `missed`.
  // If `before` is zero there is no word. It is PTX because the compiler's version takes a third more
  // instructions.
  __device__ u32 find(u64 bytes, u32 length, u32 before, u32 after, u32& missed) const {
    const u64 key = top_aligned(bytes, length);
    u64 seen = bytes;  // any value; with none, its register would count as live through the whole kernel
    u32 address = first_ + __umulhi(quick_hash(key), shape_.hash_range) * sizeof(u64);
    asm volatile(
        "{ .reg .pred live, again;"
        "  setp.ne.u32 live, %4, 0;"
        "  @live ld.shared.b64 %2, [%0];"
        "  setp.ne.and.b64 again, %2, %3, live;"
        "  @again add.u32 %0, %0, %6;"
        "  @again ld.shared.b64 %2, [%0];"
        "  setp.eq.and.b64 live, %2, %3, live;"
        "  selp.u32 %0, %0, %7, live;"
        "  @live lop3.b32 %1, %1, %4, %5, 0x96; }"
        : "+r"(address), "+r"(missed), "+l"(seen)
        : "l"(key), "r"(before), "r"(after), "r"(shape_.second_offset), "r"(dummy_));
    return address;
  }

  __device__ void count(u32 address) const {
    atomicAdd(static_cast<u32*>(__cvta_shared_to_generic(address / 2 + (dummy_ - first_ / 2))), 1);
  }

  // The whole warp calls it. Returns whether the word was counted here.
  __device__ bool add(bool active, u64 key) const {
    u32 slot = __umulhi(quick_hash(key), shape_.hash_range);
    u64 seen = active ? keys_[slot] : key;
    if (seen != 0 && seen != key) seen = keys_[slot += shape_.pairs];
    if (__any_sync(all_lanes, active && seen == 0) != 0) {
      if (active && seen == 0) seen = atomicCAS(reinterpret_cast<unsigned long long*>(&keys_[slot]), 0, key);
      __syncwarp();
    }
    const bool counted = active && (seen == 0 || seen == key);
    count(counted ? first_ + slot * sizeof(u64) : dummy_);
    return counted;
  }

  // The whole block calls it, after synchronising.
  __device__ void flush(const GlobalTable& table, bool full) const {
    const u64 slots = 2 * u64{shape_.pairs};
    flush_slots(table, full, {reinterpret_cast<u32*>(keys_ + slots), slots},
                [&](u32 slot) { return bottom_aligned(keys_[slot]); });
  }

 private:
  Shape shape_;
  u64* keys_;  // the counts follow the keys
  u32 first_;  // this and the next are shared-memory addresses
  u32 dummy_;
};

}  // namespace tally::word_frequency
