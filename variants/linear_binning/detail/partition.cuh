// Radix partitioning of points by the tile of the grid that they fall in, so that a block can sum one tile at
// a time in shared memory. One pass counts each tile's points, and a second scatters them. `Points` says what
// a point is:
//
//   chunk_bytes      how much of them a thread holds; a longer chunk makes longer runs for each tile
//   size()           how many there are; fewer than 2^31
//   skipped()        whether the kernels should do nothing, which only the device may know
//   load(i)          reads point i
//   prepare(loaded)  the point that the next two take; a thread issues all its loads first
//   tile_of(point)   its tile; a point that is off the grid may name any
//   pack(point)      what is stored for it, which need only say where in its tile it lies
#pragma once

#include <algorithm>
#include <bit>

#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/threads.cuh"

namespace tally::linear_binning {

inline constexpr u32 partition_threads = 512;

// A block scatters one chunk of the points. This many bytes per thread are for a device where `chunk_bytes`
// does not fit, and leave room for 4,096 tiles in 48 KiB of shared memory.
inline constexpr u32 short_chunk = 28;

template <class Points, u32 Bytes = Points::chunk_bytes>
struct Chunking {
  using Loaded = decltype(std::declval<Points>().load(0));
  using Point = decltype(std::declval<Points>().prepare(Loaded{}));
  static constexpr u32 per_thread = std::max<u32>(1, Bytes / sizeof(Point));
  static constexpr u32 points = per_thread * partition_threads;

  Point held[per_thread];
  u32 count;

  __device__ Chunking(const Points& all, u32 chunk) : count(min(points, all.size() - chunk * points)) {
    Loaded loaded[per_thread];
#pragma unroll
    for (u32 k = 0; k < per_thread; ++k)
      loaded[k] = all.load(chunk * points + min(k * partition_threads + threadIdx.x, count - 1));
#pragma unroll
    for (u32 k = 0; k < per_thread; ++k) held[k] = all.prepare(loaded[k]);
  }

  template <class Visit>
  __device__ void for_each(const Visit& visit) {
#pragma unroll
    for (u32 k = 0; k < per_thread; ++k) {
      if (const u32 i = k * partition_threads + threadIdx.x; i < count) visit(held[k], i);
    }
  }
};

// An exclusive prefix sum in place, by a whole block, which it synchronises before and after.
__device__ inline void block_exclusive_sum(uint4* vectors, u32 count) {
  __shared__ u32 by_warp[warp_lanes];
  __syncthreads();
  for (u32 i = threadIdx.x, total = 0; i - threadIdx.x < count; i += blockDim.x) {
    const uint4 v = i < count ? vectors[i] : uint4{};
    const u32 mine = v.x + v.y + v.z + v.w;
    const u32 in_warp = warp_inclusive_sum(mine);
    if (lane_index() == warp_lanes - 1) by_warp[threadIdx.x / warp_lanes] = in_warp;
    __syncthreads();
    const u32 of_warp = lane_index() < blockDim.x / warp_lanes ? by_warp[lane_index()] : 0;
    const u32 x = total + warp_sum(lane_index() < threadIdx.x / warp_lanes ? of_warp : 0) + in_warp - mine;
    if (i < count) vectors[i] = {x, x + v.x, x + v.x + v.y, x + mine - v.w};
    total += warp_sum(of_warp);
    __syncthreads();
  }
}

template <class Points>
__global__ void __launch_bounds__(partition_threads) count_tiles(Points points, u32 tiles, u32* totals) {
  if (points.skipped()) return;
  u32* const counts = shared_memory<u32>();
  for (const u32 tile : block_stride(tiles)) counts[tile] = 0;
  __syncthreads();
  for (u32 chunk = blockIdx.x; chunk * Chunking<Points>::points < points.size(); chunk += gridDim.x) {
    Chunking<Points>(points, chunk).for_each([&](const auto& point, u32) {
      atomicAdd(&counts[points.tile_of(point)], 1);
    });
  }
  __syncthreads();
  for (const u32 tile : block_stride(tiles)) {
    if (counts[tile] != 0) atomicAdd(&totals[tile], counts[tile]);
  }
}

static __global__ void counts_to_starts(u32* totals, u32 tiles) {
  block_exclusive_sum(reinterpret_cast<uint4*>(totals), (tiles + 3) / 4);
}

// A scattering block's shared memory: its counters, an offset for each tile, and the sorted chunk.
struct ScatterLayout {
  u32 tiles;
  // Each tile has 2^copy_bits counters, which neighbouring lanes use, or a busy tile would serialize them.
  u32 copy_bits = std::bit_width(std::clamp(4 * partition_threads / (tiles + 1), 1U, warp_lanes)) - 1;
  u32 counter_vectors = (tiles << copy_bits) / 4 + 1;
  u32 head_bytes = (counter_vectors + (tiles + 3) / 4) * sizeof(uint4);

  // Padding, since the lanes of a busy tile write a multiple of 32 places apart.
  TALLY_HOST_DEVICE static u32 padded(u32 place) { return place + place / warp_lanes; }
};

// A counting sort of one chunk in shared memory, so that the writes of each tile's points coalesce. It
// advances each tile's cursor from the tile's start to its end.
template <class Points, class Packed, u32 Bytes>
__global__ void __launch_bounds__(partition_threads, Bytes > 160 ? 1 : 2)
    scatter(Points points, ScatterLayout layout, u32* cursors, Packed* partitioned) {
  if (points.skipped()) return;
  Chunking<Points, Bytes> chunk(points, blockIdx.x);
  u32* const counters = shared_memory<u32>();
  u32* const offsets = counters + u64{4} * layout.counter_vectors;
  auto* const sorted =
      reinterpret_cast<typename Chunking<Points>::Point*>(shared_memory<u8>() + layout.head_bytes);
  u32* const mine = counters + (threadIdx.x & ((1U << layout.copy_bits) - 1));
  const auto count = [&](const auto& point) {
    return atomicAdd(&mine[points.tile_of(point) << layout.copy_bits], 1);
  };
  clear_shared_memory(layout.counter_vectors * sizeof(uint4));
  __syncthreads();
  chunk.for_each([&](const auto& point, u32) { count(point); });
  block_exclusive_sum(shared_memory<uint4>(), layout.counter_vectors);
  for (const u32 tile : block_stride(layout.tiles)) {
    const u32 first = counters[tile << layout.copy_bits];
    const u32 length = counters[(tile + 1) << layout.copy_bits] - first;
    if (length != 0) offsets[tile] = atomicAdd(&cursors[tile], length) - first;
  }
  __syncthreads();
  chunk.for_each([&](const auto& point, u32) { sorted[layout.padded(count(point))] = point; });
  __syncthreads();
  chunk.for_each([&](auto& point, u32 i) {
    point = sorted[layout.padded(i)];
    partitioned[offsets[points.tile_of(point)] + i] = points.pack(point);
  });
}

template <class Packed>
struct Partitioned {
  const Packed* points;
  Span<const u32> ends;  // of each tile's points

  // Calls `visit(tile, points)` for this block's share. Shares are equal in points plus `tile_cost` for each
  // tile (merge path load balancing), so a busy tile is split and sparse ones are spread out.
  template <class Visit>
  __device__ void for_each_tile(u32 tile_cost, const Visit& visit) const {
    const auto tiles = static_cast<u32>(ends.size());
    const auto cost_through = [&](u32 tile) { return i64{tile + 1} * tile_cost; };
    const i64 each = ceil_div(ends[tiles - 1] + cost_through(tiles - 1), gridDim.x);
    const i64 low = each * blockIdx.x;
    u32 tile = 0;
    for (const u32 first : Strided<u32>{0, blockDim.x, tiles}) {
      const u32 mine = first + threadIdx.x;
      tile += __syncthreads_count(mine < tiles && ends[mine] + cost_through(mine) <= low);
    }
    for (; tile < tiles; ++tile) {
      const i64 start = tile == 0 ? 0 : ends[tile - 1];
      const i64 first = max(start, low - cost_through(tile));
      const i64 limit = low + each - cost_through(tile);
      if (limit <= start) return;
      const i64 last = min(i64{ends[tile]}, limit);
      if (first < last) visit(tile, Span<const Packed>(points + first, last - first));
    }
  }
};

template <class Points>
class Partitioner {
  using Chunks = Chunking<Points>;
  using Packed = decltype(std::declval<Points>().pack({}));

 public:
  // `capacity` is the most points of one call.
  Partitioner(u32 tiles, u64 capacity, Resources& resources)
      : layout_{tiles},
        counting_(count_tiles<Points>, partition_threads, tiles * sizeof(u32), resources.device()),
        short_chunks_(shared_bytes_for(Chunks::points) + sizeof(u32) * warp_lanes >
                      resources.device().shared_bytes),
        scattering_(scatter_kernel(), partition_threads, shared_bytes_for(chunk_points()),
                    resources.device()),
        cursors_(resources.buffer<u32>(round_up(tiles, 4))),
        partitioned_(resources.buffer<Packed>(capacity)) {}

  // There is at least one point.
  Partitioned<Packed> operator()(const Points& points, Stream stream) const {
    TALLY_CUDA(cudaMemsetAsync(cursors_.data(), 0, cursors_.bytes().size(), stream));
    launch(count_tiles<Points>, counting_.grid_for(points.size(), Chunks::points), stream, points,
           layout_.tiles, cursors_.data());
    launch(counts_to_starts, {1, partition_threads}, stream, cursors_.data(), layout_.tiles);
    const auto chunks = static_cast<u32>(ceil_div(points.size(), chunk_points()));
    launch(scatter_kernel(), {chunks, partition_threads, scattering_.shared_bytes}, stream, points, layout_,
           cursors_.data(), partitioned_.data());
    return {partitioned_.data(), {cursors_.data(), layout_.tiles}};
  }

 private:
  using ScatterKernel = void (*)(Points, ScatterLayout, u32*, Packed*);

  ScatterKernel scatter_kernel() const {
    return short_chunks_ ? scatter<Points, Packed, short_chunk>
                         : scatter<Points, Packed, Points::chunk_bytes>;
  }
  u32 chunk_points() const { return short_chunks_ ? Chunking<Points, short_chunk>::points : Chunks::points; }
  u64 shared_bytes_for(u32 points) const {
    return layout_.head_bytes + layout_.padded(points) * sizeof(typename Chunks::Point);
  }

  ScatterLayout layout_;
  Residency counting_;
  bool short_chunks_;
  Residency scattering_;
  Buffer<u32> cursors_;
  Buffer<Packed> partitioned_;
};

}  // namespace tally::linear_binning
