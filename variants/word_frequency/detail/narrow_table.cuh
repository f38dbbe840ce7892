// A block's table in shared memory for words of up to 8 bytes. As in a BlockTable, a word keeps the slot
// that it got first.
#pragma once

#include "variants/word_frequency/detail/block_table.cuh"

namespace tally::word_frequency {

// Here a word of up to 8 bytes has its padding below it, since shifting out what follows a word takes fewer
// instructions than masking it.
__device__ inline u64 raised(const Key& key) { return key.low << (__clzll(static_cast<i64>(key.low)) & 56); }
__device__ inline Key lowered(u64 key) { return {key >> ((__ffsll(static_cast<i64>(key)) - 1) & 56)}; }

// A word has two slots to try. With one, a rare word that comes first can shut out "the". Most are in their
// first, so the second slots lie apart, and a load of the first ones has all the banks to itself.
class NarrowTable {
 public:
  // Worked out on the host, since a kernel with no register to spare would redo it for every word.
  struct Shape {
    u32 start;  // in the block's shared memory
    u32 pairs;  // of slots. There is one count to spare
    u32 reach;  // of the hash
    u32 second = pairs * sizeof(u64);

    Shape(u32 first, u32 end, u64 hash_mask)
        : start(first),
          pairs((end - first - sizeof(u32)) / (2 * (sizeof(u64) + sizeof(u32)))),
          reach(pairs & static_cast<u32>(hash_mask)) {}
  };

  __device__ explicit NarrowTable(const Shape& shape)
      : shape_(shape),
        keys_(reinterpret_cast<u64*>(shared_memory<u8>() + shape.start)),
        first_(__cvta_generic_to_shared(keys_)),
        spare_(first_ + 2 * shape.second) {}

  // Gives the address of the word's key, or if it is absent that of the spare slot, and then leaves `missed`
  // alone. Otherwise it flips the bits that `before` and `after` differ in; with no such bit there is no
  // word. It is PTX because the compiler's version takes a third more instructions.
  __device__ u32 find(u64 key, u32 before, u32 after, u32& missed) const {
    u32 address = first_ + __umulhi(quick_hash(key), shape_.reach) * sizeof(u64);
    asm volatile(
        "{ .reg .pred live, again; .reg .b64 seen;"
        "  setp.ne.u32 live, %3, 0;"
        "  @live ld.shared.b64 seen, [%0];"
        "  setp.ne.and.b64 again, seen, %2, live;"
        "  @again add.u32 %0, %0, %5;"
        "  @again ld.shared.b64 seen, [%0];"
        "  setp.eq.and.b64 live, seen, %2, live;"
        "  selp.u32 %0, %0, %6, live;"
        "  @live lop3.b32 %1, %1, %3, %4, 0x96; }"
        : "+r"(address), "+r"(missed)
        : "l"(key), "r"(before), "r"(after), "r"(shape_.second), "r"(spare_));
    return address;
  }

  __device__ void count(u32 address) const {
    atomicAdd(static_cast<u32*>(__cvta_shared_to_generic(address / 2 + (spare_ - first_ / 2))), 1);
  }

  // The whole warp calls it. Returns whether the word was counted here.
  __device__ bool add(bool active, u64 key) const {
    u32 slot = __umulhi(quick_hash(key), shape_.reach);
    u64 seen = active ? keys_[slot] : key;
    if (seen != 0 && seen != key) seen = keys_[slot += shape_.pairs];
    if (active && seen == 0) seen = atomicCAS(reinterpret_cast<unsigned long long*>(&keys_[slot]), 0, key);
    const bool counted = active && (seen == 0 || seen == key);
    count(counted ? first_ + slot * sizeof(u64) : spare_);
    return counted;
  }

  // The whole block calls it, after synchronising.
  __device__ void flush(const GlobalTable& table, bool full) const {
    const u64 slots = 2 * u64{shape_.pairs};
    flush_slots(table, full, {reinterpret_cast<u32*>(keys_ + slots), slots},
                [&](u32 slot) { return lowered(keys_[slot]); });
  }

 private:
  Shape shape_;
  u64* keys_;  // which the counts follow
  u32 first_;  // these two are addresses in shared memory
  u32 spare_;
};

}  // namespace tally::word_frequency
