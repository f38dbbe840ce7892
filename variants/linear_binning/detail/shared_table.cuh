// The table of `shared_fixed_point`: a 32-bit count and a 32-bit sum of fractions for each bin.
#pragma once

#include "harness/api/cuda/threads.cuh"
#include "variants/linear_binning/detail/fixed_point.hpp"

namespace tally::linear_binning {

// A block's shared memory holds 2^copy_bits interleaved copies of the table. Neighbouring lanes use different
// copies, which reduces bank conflicts and contention on busy bins.
struct Layout {
  u32 bins;
  u32 copy_bits;

  // Includes one extra bin, for carries out of the last.
  TALLY_HOST_DEVICE u32 words() const { return ((bins + 2) & ~1U) << copy_bits; }
  TALLY_HOST_DEVICE u32 bytes() const { return 2 * words() * static_cast<u32>(sizeof(u32)); }
};

class SharedTable {
 public:
  __device__ explicit SharedTable(Layout layout)
      : layout_(layout),
        counts_(shared_memory<u32>() + (threadIdx.x & ((1U << layout.copy_bits) - 1))),
        fractions_(counts_ + layout.words()) {}

  // Returns whether the sum of fractions wrapped, in which case carry() must follow.
  __device__ bool add(u32 bin, u32 count, u32 fractions) const {
    const u32 old = atomicAdd(&fractions_[bin << layout_.copy_bits], fractions);
    atomicAdd(&counts_[bin << layout_.copy_bits], count);
    return old + fractions < old;
  }

  // The lost 2^32 is the weight of 256 whole samples that this bin passes to the next, so move their counts.
  __device__ void carry(u32 bin) const {
    constexpr u32 samples = 1U << (32 - fraction_bits);
    atomicSub(&counts_[bin << layout_.copy_bits], samples);
    atomicAdd(&counts_[(bin + 1) << layout_.copy_bits], samples);
  }

  __device__ u64 weight(u32 bin) const {
    const u32 copies = 1U << layout_.copy_bits;
    u64 sum = 0;
    for (u32 i = 0; i < copies; ++i) {
      // Lanes start at different copies, and so in different banks.
      const u32 at = bin * copies + ((i + (threadIdx.x >> (5 - layout_.copy_bits))) & (copies - 1));
      const u32* const fraction = shared_memory<u32>() + layout_.words() + at;
      sum += fixed_weight(shared_memory<u32>()[at], *fraction, bin == 0 ? 0 : *(fraction - copies));
    }
    return sum;
  }

 private:
  Layout layout_;
  u32* counts_;
  u32* fractions_;
};

}  // namespace tally::linear_binning
