// Bit slicing: once the bits of up to 32 bytes are transposed into eight planes, one logical instruction
// tests a bit of all the bytes.
#pragma once

#include "harness/api/types.hpp"

namespace tally::word_count {

// In a mask, bit 8j + k stands for byte j of 32-bit word k, which is where the transpose leaves it. These two
// functions move each bit to that of the byte n places later or earlier in memory, for n from 1 to 3.
TALLY_HOST_DEVICE inline u32 moved_later(u32 mask, int n) {
  return (u64{mask} << 32 | mask << 1) << 8 * n >> 32;
}
TALLY_HOST_DEVICE inline u32 moved_earlier(u32 mask, int n) { return (u64{mask >> 1} << 32 | mask) >> 8 * n; }

class BitPlanes {
 public:
  __device__ explicit BitPlanes(const u32 (&words)[8]) {
#pragma unroll
    for (int k = 0; k < 8; ++k) planes_[k] = words[k];
    swap_bits(4, 0x0F0F0F0F);
    swap_bits(2, 0x33333333);
    swap_bits(1, 0x55555555);
  }

  // The range test `in` of white_space.hpp. `low` and `high` may differ only in their low four bits.
  TALLY_HOST_DEVICE u32 operator()(int n, u8 low, u8 high) const {
    const u32 here = nibble_in(4, low >> 4, high >> 4) & nibble_in(0, low & 15, high & 15);
    return n == 0 ? here : moved_earlier(here, n);
  }

 private:
  __device__ void swap_bits(int distance, u32 low_bits) {
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      if ((k & distance) != 0) continue;
      const u32 a = planes_[k];
      const u32 b = planes_[k + distance];
      planes_[k] = select(low_bits, a, b << distance);
      planes_[k + distance] = select(low_bits, a >> distance, b);
    }
  }

  // Written in PTX, because with a constant mask the compiler takes two instructions instead of one.
  __device__ static u32 select(u32 mask, u32 where_set, u32 elsewhere) {
    u32 result = 0;
    asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(result) : "r"(mask), "r"(where_set), "r"(elsewhere));
    return result;
  }

  // With constant bounds, the compiler reduces this to three instructions at most.
  TALLY_HOST_DEVICE u32 nibble_in(int first_plane, u32 low, u32 high) const {
    u32 equal = ~0U;
    u32 at_least = ~0U;
    u32 at_most = ~0U;
    for (int bit = 0; bit < 4; ++bit) {
      const u32 plane = planes_[first_plane + bit];
      equal &= (low >> bit & 1) != 0 ? plane : ~plane;
      at_least = (low >> bit & 1) != 0 ? plane & at_least : plane | at_least;
      at_most = (high >> bit & 1) != 0 ? ~plane | at_most : ~plane & at_most;
    }
    return low == high ? equal : at_least & at_most;
  }

  u32 planes_[8];
};

}  // namespace tally::word_count
