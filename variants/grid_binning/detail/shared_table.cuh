// A block's sums for one tile, in shared memory. Only 32-bit atomics are native there, so each 64-bit word is
// two of them with a carry.
#pragma once

#include "harness/api/cuda/threads.cuh"
#include "variants/grid_binning/detail/fixed_point.hpp"
#include "variants/grid_binning/detail/tiling.hpp"

namespace tally::grid_binning {

inline constexpr u32 block_threads = 1024;  // one block fills a multiprocessor, so few tables are merged

// A scaled share, as a product. Every operation names its rounding: if the compiler fused some in only one
// copy of an unrolled loop, the bits would depend on the order of the points.
struct Share {
  double first;
  double second;

  __device__ Share times(double factor) const { return {__dmul_rn(first, second), factor}; }

  // Rounds it to an integer, and leaves the rest for the next limb.
  __device__ u64 take_limb() {
    const double rounded = __fma_rn(first, second, rounder);
    *this = {__fma_rn(first, second, __dsub_rn(rounder, rounded)), 0x1p51};
    return u64{static_cast<u32>(__double2hiint(rounded) - __double2hiint(rounder))} << 32 |
           static_cast<u32>(__double2loint(rounded));
  }
};

template <class T, u32 Dims>
class SharedTable {
  static constexpr u32 corners = 1U << Dims;
  using Exponent = std::uint16_t;

 public:
  static constexpr u32 cell_bytes = limbs<T> * sizeof(u64) + sizeof(Exponent);

  // Atomics of a warp on one address are serialized. So neighbouring lanes visit a point's corners in
  // different orders, and a warp whose points all lie in one cell spreads over all its corners.
  __device__ SharedTable(const Setup& setup, const Tiling<T, Dims>& tiling, const Totals<T>& totals, u32 tile)
      : setup_(setup),
        tiling_(tiling),
        totals_(totals),
        tile_(tile),
        cells_(tiling.table_cells()),
        first_corner_(threadIdx.x % corners),
        first_word_(in_register(sizeof(u32) * tiling.table_index({}, first_corner_))) {
    for (u32 a = 0; a < Dims; ++a) {
      const u32 step = sizeof(u32) * tiling.table_index({}, corners >> (a + 1));
      steps_[a] = in_register(is_above<Dims>(first_corner_, a) ? -step : step);
    }
  }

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
    const double weight = pass == Pass::sums ? common(at.weight) : Scale(own)(at.weight);
    u32 words[corners];
    Share shares[corners];
#pragma unroll
    for (u32 c = 0; c < corners; ++c) {
      words[c] = first_word_ + u32{sizeof(u32)} * tiling_.table_index(at, 0);
#pragma unroll
      for (u32 a = 0; a < Dims; ++a) {
        words[c] += is_above<Dims>(c, a) ? steps_[a] : 0;
        const bool above = is_above<Dims>(c, a) != is_above<Dims>(first_corner_, a);
        const double part = fabs(__dsub_rn(at.fraction[a], above ? 0 : 1));
        shares[c] = a == 0 ? Share{weight, part} : shares[c].times(part);
      }
      if (pass == Pass::exponents && is_near(at, c ^ first_corner_)) atomicMax(word(words[c], 0), own);
      if (pass == Pass::wide_sums)
        shares[c] = shares[c].times(rescaling(own, exponents()[words[c] / sizeof(u32)]));
    }
#pragma unroll
    for (u32 limb = 0; limb < limbs<T> && pass != Pass::exponents; ++limb) add_limb(at, limb, words, shares);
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
  // A shuffle keeps the compiler from computing this again for every point.
  __device__ static u32 in_register(u32 value) { return __shfl_sync(all_lanes, value, lane_index()); }
  // Word n of the cell whose first word is this many bytes into the table.
  __device__ u32* word(u32 offset, u32 n) const {
    const u32 first = n * cells_;
    return reinterpret_cast<u32*>(shared_memory<u8>() + offset) + first;
  }

  __device__ u32* low(u32 limb) const {
    const u32 first = 2 * limb * cells_;
    return shared_memory<u32>() + first;
  }
  __device__ u32* high(u32 limb) const { return low(limb) + cells_; }
  __device__ Exponent* exponents() const { return reinterpret_cast<Exponent*>(low(limbs<T>)); }
  __device__ u32 grid_cell(u32 i) const { return tiling_.grid_cell(setup_, tile_, i); }

  // The one thread whose addition overflows a high word counts that in the totals.
  __device__ void add_limb(const Located<Dims>& at, u32 limb, const u32* words, Share* shares) const {
    u32 highs[corners];
#pragma unroll
    for (u32 c = 0; c < corners; ++c) {
      const u64 value = shares[c].take_limb();
      highs[c] = (value + atomicAdd(word(words[c], 2 * limb), static_cast<u32>(value))) >> 32;
    }
    u32 overflows[corners];
    u32 any = 0;
#pragma unroll
    for (u32 c = 0; c < corners; ++c) {
      overflows[c] = overflow(atomicAdd(word(words[c], 2 * limb + 1), highs[c]), highs[c]);
      any |= overflows[c];
    }
    if (any >> 31 == 0) return;
    u32 found = 0;  // two bits for each corner: whether it overflowed, and downwards
#pragma unroll
    for (u32 c = 0; c < corners; ++c) found |= (overflows[c] >> 31) * (1 + 2 * (highs[c] >> 31)) << 2 * c;
    for (u32 c = 0; found != 0; ++c, found >>= 2) {
      if (found % 2 != 0)
        totals_.count_overflow(limb, grid_cell(tiling_.table_index(at, c ^ first_corner_)), found % 4 == 3);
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
  u32 first_corner_;
  u32 first_word_;   // the offset in bytes of that corner, for a point at the tile's origin
  u32 steps_[Dims];  // in bytes, from that corner to the other side of the point
};

}  // namespace tally::grid_binning
