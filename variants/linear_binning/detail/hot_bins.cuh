// Heavy hitters. Atomics on one address are serialized, so a bin that gets many of the samples would set the
// speed. A block finds such bins in a random sample of its input, and replicates them: each pair of lanes
// gets its own copy. The choice affects only the speed, since all sums are exact.
#pragma once

#include "harness/api/cuda/threads.cuh"

namespace tally::linear_binning {

// A table's rows are the copies of the hot bins, then rows that rejected samples go to, then the bins. A copy
// has two rows, for its bin and the one above.
inline constexpr u32 hot_rows = warp_lanes * warp_lanes;
inline constexpr u32 first_bin_row = hot_rows + warp_lanes;

__device__ inline u32 row_in_slot(u32 slot) { return slot * warp_lanes + (lane_index() & ~1U); }
__device__ inline u32 rejected_row() { return row_in_slot(warp_lanes); }

// A perfect hash table of 32 slots, held in a warp's registers: lane i has the row of slot i's bin, or 0.
class HotBins {
 public:
  // The whole block calls it, and it synchronises the block. The first warp calls `sampled_row()`, which
  // returns the row of a random sample, or 0. The table spreads every bin over `copies` addresses already.
  template <class SampledRow>
  __device__ void choose(const SampledRow& sampled_row, u32 copies) {
    __shared__ u32 rows[warp_lanes];
    __shared__ u32 multiplier;
    if (threadIdx.x < warp_lanes) {
      rows[threadIdx.x] = 0;
      __syncwarp();
      fill(sampled_row(), copies, rows);
      if (threadIdx.x == 0) multiplier = multiplier_;
    }
    __syncthreads();
    row_ = rows[lane_index()];
    multiplier_ = multiplier;
  }

  __device__ bool any() const { return multiplier_ != 0; }

  // This lane's copy of a row, or the row itself if it is not hot. The whole warp calls it.
  __device__ u32 copy_of(u32 row) const {
    const u32 slot = slot_of(row, multiplier_);
    return __shfl_sync(all_lanes, row_, static_cast<int>(slot)) == row ? row_in_slot(slot) : row;
  }

  // Calls `add(row, weight)` with the sums of the copies. The whole block calls it, and has one warp per
  // slot.
  template <class WeightOf, class Add>
  __device__ void merge(const WeightOf& weight_of, const Add& add) const {
    const u32 row = __shfl_sync(all_lanes, row_, static_cast<int>(threadIdx.x / warp_lanes));
    if (row == 0) return;
    u64 weight = weight_of(threadIdx.x);
    for (int distance = 2; distance < warp_lanes; distance *= 2)
      weight += __shfl_xor_sync(all_lanes, weight, distance);
    if (lane_index() < 2) add(row + lane_index(), weight);
  }

 private:
  // Bank conflicts among random bins cost about as much as this many lanes on one address.
  static constexpr u32 harmful_repeats = 4;
  static constexpr u32 hashes_tried = 16;

  __device__ static u32 slot_of(u32 row, u32 multiplier) { return row * multiplier >> 27; }

  // Gives slots to the rows that the sample repeats, by the hash with the fewest collisions among them.
  __device__ void fill(u32 row, u32 copies, u32* rows) {
    const u32 same = __match_any_sync(all_lanes, row);
    const u32 repeats = row == 0 ? 0 : __popc(same);
    multiplier_ = 0;
    if (__any_sync(all_lanes, repeats >= harmful_repeats * copies) == 0) return;
    int fewest = warp_lanes + 1;
    for (u32 i = 0, multiplier = 1; i < hashes_tried && fewest > 0; ++i) {
      multiplier *= 0x9E3779B1;
      const bool collides =
          __match_any_sync(all_lanes, repeats > 1 ? slot_of(row, multiplier) : warp_lanes) != same;
      const int collisions = __popc(__ballot_sync(all_lanes, collides && repeats > 1));
      if (collisions < fewest) multiplier_ = multiplier;
      fewest = min(fewest, collisions);
    }
    // Rows that were seen once may be hot too, and get the slots that are left.
    const u32 slot = slot_of(row, multiplier_);
    const u32 rivals = __match_any_sync(all_lanes, row == 0 ? warp_lanes : slot);
    const u32 repeated = rivals & __ballot_sync(all_lanes, repeats > 1);
    if (row != 0 && (repeated != 0 ? repeated : rivals) >> lane_index() == 1) rows[slot] = row;
  }

  u32 row_ = 0;
  u32 multiplier_ = 0;  // 0 if no bin is hot
};

}  // namespace tally::linear_binning
