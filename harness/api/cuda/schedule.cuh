// Schedules that assign the tiles of an array to warps. A warp's first tile is its own index. `next` returns
// the tile after that, or at least `tiles` when none is left. `look_ahead` is called after that tile's loads
// have been issued, so it never delays them. The whole warp calls both. Tile indices are below 2^31, which
// covers 2 TiB.
#pragma once

#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/threads.cuh"

namespace tally {

// This block's index among the blocks that read one array together, and their number.
struct Readers {
  u32 index;
  u32 count;

  __device__ u32 thread() const { return index * blockDim.x + threadIdx.x; }
  __device__ u32 threads() const { return count * blockDim.x; }
  __device__ u32 warps() const { return threads() / warp_lanes; }
};
__device__ inline Readers whole_grid() { return {blockIdx.x, gridDim.x}; }

// Static scheduling: a grid-stride loop over tiles. It needs no set-up, and suits kernels that are not
// memory-bound.
struct InTurn {
  Readers readers;

  __device__ u32 next(u32 tile, u32 /*tiles*/) const { return tile + readers.warps(); }
  __device__ void look_ahead(u32 /*tile*/, u32 /*tiles*/) const {}
};

// Dynamic scheduling (work stealing from a shared counter): a warp gets a ticket for its next tile by
// atomicAdd. The grid then reads one narrow window of memory at a time and all multiprocessors finish
// together, which gains the last few percent of bandwidth. One counter would be a bottleneck, so each warp of
// a block uses a different one.
class ByTicket {
 public:
  // In 32-bit words. A spacing of 128 bytes costs 5% at some addresses, and 256 bytes does not.
  static constexpr u32 counter_spacing = 64;
  // The size of the array of counters. The stream's previous kernel zeroes it, and may still be running.
  static constexpr u32 counter_words = warp_lanes * counter_spacing;

  Readers readers;

  __device__ ByTicket(Readers among, u32* counters)
      : readers(among),
        group_((threadIdx.x / warp_lanes + among.index) % (blockDim.x / warp_lanes)),
        counter_(counters + u64{group_} * counter_spacing) {}

  // The first two rounds are static. After that, each ticket is drawn one round before it is used.
  __device__ u32 next(u32 tile, u32 /*tiles*/) {
    const u32 warps = readers.warps();
    ticket_ = __shfl_sync(all_lanes, ticket_, 0);
    const u32 ticket = ticket_ & ~flag;
    if (tile < warps) return tile + warps;
    return 2 * warps + group_ + ticket * (blockDim.x / warp_lanes);
  }

  __device__ void look_ahead(u32 tile, u32 tiles) {
    const u32 warps = readers.warps();
    if (tile >= tiles || tiles <= 2 * warps) return;
    if (tile < 2 * warps) wait_for_previous_kernel();
    if (lane_index() == 0) ticket_ = atomicAdd(counter_, 1);
  }

  // Early exit: the flag is a bit of the work counters, so warps see it on their next atomicAdd and never
  // poll. A whole warp calls raise_flag(). Call flagged() right after next().
  __device__ static void raise_flag(u32* counters) {
    atomicOr(counters + lane_index() * u64{counter_spacing}, flag);
  }
  __device__ bool flagged() const { return (ticket_ & flag) != 0; }

 private:
  static constexpr u32 flag = 1U << 31;

  u32 group_;
  u32* counter_;
  u32 ticket_ = 0;
};

}  // namespace tally
