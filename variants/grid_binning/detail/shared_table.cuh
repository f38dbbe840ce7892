// A block's sums for one tile, in shared memory. Only 32-bit atomics are native there, so each 64-bit word is
// two of them with a carry.
#pragma once

#include "harness/api/cuda/threads.cuh"
#include "variants/grid_binning/detail/fixed_point.hpp"
#include "variants/grid_binning/detail/tiling.hpp"

namespace tally::grid_binning {

inline constexpr u32 block_threads = 1024;  // one block fills a multiprocessor, so few tables are merged

// The shares of a point's corners.
template <u32 Dims>
struct Shares {
  static constexpr u32 corners = 1U << Dims;

  double values[corners];

  __device__ Shares(const Located<Dims>& at, double scaled_weight) : values{scaled_weight} {
#pragma unroll
    for (u32 a = Dims, step = 1; a-- > 0; step *= 2) {
#pragma unroll
      for (u32 c = 0; c < step; ++c) {
        values[c + step] = __dmul_rn(values[c], at.fraction[a]);
        values[c] = __dsub_rn(values[c], values[c + step]);
      }
    }
  }
};

// Rounds a scaled share to an integer, and leaves the rest for the next limb. Here and above, every operation
// names its rounding: if the compiler fused some in only one copy of an unrolled loop, the bits would depend
// on the order of the points.
__device__ inline u64 take_limb(double& share) {
  const double rounded = __dadd_rn(share, rounder);
  share = __dmul_rn(__dsub_rn(share, __dsub_rn(rounded, rounder)), 0x1p51);
  return bits_as<u64>(rounded) - bits_as<u64>(rounder);
}

template <class T, u32 Dims>
class SharedTable {
  static constexpr u32 corners = 1U << Dims;
  using Exponent = std::uint16_t;

 public:
  static constexpr u32 cell_bytes = limbs<T> * sizeof(u64) + sizeof(Exponent);

  __device__ SharedTable(const Setup& setup, const Tiling<T, Dims>& tiling, const Totals<T>& totals, u32 tile)
      : setup_(setup), tiling_(tiling), totals_(totals), tile_(tile), cells_(tiling.table_cells()) {}

  // The whole block calls this and merge(), and synchronises after each and between them.
  template <Pass pass>
  __device__ void open() const {
    for (const u32 i : block_stride(2 * limbs<T> * cells_)) shared_memory<u32>()[i] = 0;
    if constexpr (pass == Pass::wide_sums) {
#pragma unroll 4
      for (const u32 i : block_stride(cells_)) exponents()[i] = totals_.exponents[grid_cell(i)];
    }
  }

  template <Pass pass>
  __device__ void add(const Located<Dims>& at, const Scale& common) const {
    const u32 own = exponent_of(at.weight);
    if constexpr (pass == Pass::exponents) {
#pragma unroll
      for (u32 c = 0; c < corners; ++c) {
        if (is_near(at, c)) atomicMax(&low(0)[tiling_.table_index(at, c)], own);
      }
    } else {
      Shares<Dims> shares(at, pass == Pass::sums ? common(at.weight) : Scale(own)(at.weight));
      if constexpr (pass == Pass::wide_sums) {
#pragma unroll
        for (u32 c = 0; c < corners; ++c)
          shares.values[c] =
              __dmul_rn(shares.values[c], rescaling(own, exponents()[tiling_.table_index(at, c)]));
      }
#pragma unroll
      for (u32 limb = 0; limb < limbs<T>; ++limb) add_limb(at, limb, shares);
    }
  }

  template <Pass pass>
  __device__ void merge() const {
    if constexpr (pass == Pass::exponents) {
      for (const u32 i : block_stride(cells_)) {
        if (low(0)[i] != 0) atomicMax(&totals_.exponents[grid_cell(i)], low(0)[i]);
      }
    } else {
#pragma unroll
      for (u32 limb = 0; limb < limbs<T>; ++limb) merge_limb(limb);
    }
  }

 private:
  __device__ u32* low(u32 limb) const {
    const u32 first = 2 * limb * cells_;
    return shared_memory<u32>() + first;
  }
  __device__ u32* high(u32 limb) const { return low(limb) + cells_; }
  __device__ Exponent* exponents() const { return reinterpret_cast<Exponent*>(low(limbs<T>)); }
  __device__ u32 grid_cell(u32 index) const { return tiling_.grid_cell(setup_, tile_, index); }

  // A high word gains at most 2^19 from a point, and is moved to the totals by any thread that finds it past
  // 2^30. Each thread looks before its next point, so 1024 of them cannot overflow it.
  __device__ void add_limb(const Located<Dims>& at, u32 limb, Shares<Dims>& shares) const {
    u64 values[corners];
    u32 old[corners];
#pragma unroll
    for (u32 c = 0; c < corners; ++c) {
      values[c] = take_limb(shares.values[c]);
      old[c] = atomicAdd(&low(limb)[tiling_.table_index(at, c)], static_cast<u32>(values[c]));
    }
    u32 large = 0;
#pragma unroll
    for (u32 c = 0; c < corners; ++c)
      large |= atomicAdd(&high(limb)[tiling_.table_index(at, c)], (values[c] + old[c]) >> 32) + (1U << 30);
    if (large >> 31 == 0) return;
#pragma unroll 1
    for (u32 c = 0; c < corners; ++c) {
      const u32 index = tiling_.table_index(at, c);
      totals_.add(limb, grid_cell(index), u64{atomicExch(&high(limb)[index], 0)} << 32);
    }
  }

  // Each thread keeps several global atomics in flight, since it needs their results for the carries.
  __device__ void merge_limb(u32 limb) const {
    constexpr u32 in_flight = 5;
    for (u32 first = threadIdx.x; first < cells_; first += in_flight * block_threads) {
      u64 values[in_flight];
      u64 old[in_flight] = {};
      u32 cells[in_flight];
#pragma unroll
      for (u32 n = 0; n < in_flight; ++n) {
        const u32 i = first + n * block_threads;
        values[n] = i < cells_ ? u64{high(limb)[i]} << 32 | low(limb)[i] : 0;
        cells[n] = values[n] == 0 ? 0 : grid_cell(i);
        if (values[n] != 0) old[n] = atomic_add(&totals_.words[limb][cells[n]], values[n]);
      }
#pragma unroll
      for (u32 n = 0; n < in_flight; ++n) totals_.carry(limb, cells[n], values[n], old[n]);
    }
  }

  const Setup& setup_;
  const Tiling<T, Dims>& tiling_;
  const Totals<T>& totals_;
  u32 tile_;
  u32 cells_;
};

}  // namespace tally::grid_binning
