// The table of `shared_fixed_point`: a 32-bit count and a 32-bit sum of fractions for each row.
#pragma once

#include "variants/linear_binning/detail/fixed_point.cuh"

namespace tally::linear_binning {

// A block's shared memory holds 2^copy_bits interleaved copies of the table. Neighbouring lanes use different
// copies, which reduces bank conflicts and contention on busy bins.
struct Layout {
  u32 bins;
  u32 copy_bits = 0;

  // Padding. Evenly spaced values are often a multiple of 32 bins apart, and would all be in one bank.
  TALLY_HOST_DEVICE static u32 padded(u32 row) { return row + row / warp_lanes; }
  TALLY_HOST_DEVICE u32 word_of(u32 row) const { return padded(row) << copy_bits; }
  // Includes one extra bin, for carries out of the last.
  TALLY_HOST_DEVICE u32 words() const { return (word_of(first_bin_row + bins + 1) + 1) & ~1U; }
  TALLY_HOST_DEVICE u32 bytes() const { return 2 * words() * static_cast<u32>(sizeof(u32)); }
};

class SharedTable {
 public:
  static constexpr float rows_per_bin = 1;

  __device__ explicit SharedTable(Layout layout)
      : layout_(layout),
        counts_(__cvta_generic_to_shared(shared_memory<u32>() + (threadIdx.x & (copies() - 1)))),
        fractions_(counts_ + layout.bytes() / 2),
        row_bytes_(copies() * sizeof(u32)) {
    // Keeps these in registers. The compiler would rather recompute them for every sample.
    asm("" : "+r"(counts_), "+r"(fractions_), "+r"(row_bytes_));
  }

  __device__ u32 copies() const { return 1U << layout_.copy_bits; }

  __device__ void add(RowAndFraction at) const {
    if (add_and_wrap(at.row, 1, at.fraction)) carry(at.row);
  }
  __device__ void add_run(u32 row, u32 fractions) const {
    if (add_and_wrap(row, warp_samples, fractions)) carry(row);
  }

  // Issues all the atomics before using any result, so that their latencies overlap.
  __device__ void add(const RowAndFraction (&at)[4]) const {
    bool wrapped[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) wrapped[i] = add_and_wrap(at[i].row, 1, at[i].fraction);
    if (!(wrapped[0] || wrapped[1] || wrapped[2] || wrapped[3])) return;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (wrapped[i]) carry(at[i].row);
    }
  }

  __device__ u64 weight(u32 row) const {
    u64 sum = 0;
    for (u32 i = 0; i < copies(); ++i) {
      // Lanes start at different copies, and so in different banks.
      const u32* const counts =
          shared_memory<u32>() + ((i + (threadIdx.x >> (5 - layout_.copy_bits))) & (copies() - 1));
      const u32* const fractions = counts + layout_.words();
      sum += fixed_weight(counts[word_of(row)], fractions[word_of(row)],
                          row == 0 ? 0 : fractions[word_of(row - 1)]);
    }
    return sum;
  }

 private:
  __device__ u32 word_of(u32 row) const { return layout_.word_of(row); }

  __device__ u32* word_in(u32 array, u32 row) const {
    return static_cast<u32*>(__cvta_shared_to_generic(array + Layout::padded(row) * row_bytes_));
  }

  // Returns whether the sum of fractions wrapped.
  __device__ bool add_and_wrap(u32 row, u32 count, u32 fractions) const {
    const u32 old = atomicAdd(word_in(fractions_, row), fractions);
    atomicAdd(word_in(counts_, row), count);
    return old + fractions < old;
  }

  // The lost 2^32 is the weight of 256 whole samples that this row passes to the next, so move their counts.
  __device__ void carry(u32 row) const {
    constexpr u32 samples = 1U << (32 - fraction_bits);
    atomicSub(word_in(counts_, row), samples);
    atomicAdd(word_in(counts_, row + 1), samples);
  }

  Layout layout_;
  u32 counts_;  // this and the next are the shared-memory addresses of this lane's copy
  u32 fractions_;
  u32 row_bytes_;
};

}  // namespace tally::linear_binning
