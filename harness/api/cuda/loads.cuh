// Reads an array of any size and alignment at memory speed, with coalesced 16-byte loads that are issued one
// tile ahead of their use (software pipelining). The unaligned ends are read one element at a time, so
// nothing outside the array is touched.
#pragma once

#include "harness/api/cuda/schedule.cuh"
#include "harness/api/span.hpp"

namespace tally {

// Vectors that a lane loads per tile. More keep more bytes in flight, but take registers and make the last
// step of a short input longer.
inline constexpr int vectors_in_flight = 2;

// By Little's law, a multiprocessor must keep its share of the bandwidth times the latency in flight. This
// says whether that is more than a block of 1,024 threads loads per tile, as on an H200 but not on an H100.
inline bool has_fast_memory(const DeviceLimits& device) {
  constexpr double latency_seconds = 1.1e-6;  // under load
  const auto bytes_per_second =
      static_cast<double>(2000 * device.memory_kilohertz * device.memory_bus_bits) / 8;
  return bytes_per_second * latency_seconds / device.multiprocessors >
         1024 * vectors_in_flight * sizeof(uint4);
}

// How a memory-bound kernel reads. On fast memory it needs more loads in flight, and a static schedule: there
// the L2 has no time to spare for the tickets' atomics, which cost a sixth of the speed.
// Elsewhere tickets gain 1 to 2%.
template <bool FastMemory>
struct Reading {
  static constexpr int vectors = FastMemory ? 2 * vectors_in_flight : vectors_in_flight;

  __device__ static auto schedule([[maybe_unused]] u32* tickets) {
    if constexpr (FastMemory) {
      return InTurn{whole_grid()};
    } else {
      return ByTicket(whole_grid(), tickets);
    }
  }
};

// The pipelined loop. Every thread calls `prepare()` once, while its first loads are in flight; it may
// synchronise the block. Whole warps then call `use(loaded, tile)` on what `load(loaded, tile)` fetched one
// round earlier.
template <class Loaded, class Schedule, class Load, class Prepare, class Use>
__device__ void read_tiles(u32 tiles, Schedule& schedule, Load load, Prepare prepare, Use use) {
  Loaded next = {};
  u32 tile = schedule.readers.thread() / warp_lanes;
  if (tile < tiles) load(next, tile);
  prepare();
  while (tile < tiles) {
    const Loaded current = next;
    const u32 current_tile = tile;
    tile = schedule.next(tile, tiles);
    if (tile < tiles) load(next, tile);
    schedule.look_ahead(tile, tiles);
    use(current, current_tile);
  }
}

// After `prepare()`, whole warps call `on_vector(Vector)` together. Single threads call `on_element(T)` for
// the elements at the ends.
template <class Vector, int Vectors = vectors_in_flight, class T, class Schedule, class Prepare,
          class OnVector, class OnElement>
__device__ void read_array(Span<const T> array, Schedule schedule, Prepare prepare, OnVector on_vector,
                           OnElement on_element) {
  constexpr u32 tile_vectors = warp_lanes * Vectors;
  constexpr u32 tile_elements = tile_vectors * sizeof(Vector) / sizeof(T);
  constexpr u32 cache_line = 128;
  const u64 head = array.head_size(cache_line);
  const auto tiles = static_cast<u32>((array.size() - head) / tile_elements);

  struct Loaded {
    Vector vectors[Vectors];
  };
  const Vector* const vectors = reinterpret_cast<const Vector*>(array.data() + head) + lane_index();
  const auto load = [&](Loaded& loaded, u64 tile) {
#pragma unroll
    for (int i = 0; i < Vectors; ++i)
      loaded.vectors[i] = __ldg(vectors + tile * tile_vectors + i * warp_lanes);
  };
  read_tiles<Loaded>(tiles, schedule, load, prepare, [&](const Loaded& loaded, u64) {
#pragma unroll
    for (const Vector& vector : loaded.vectors) on_vector(vector);
  });

  const Readers readers = schedule.readers;
  const u64 body = u64{tiles} * tile_elements;
  for (const u64 i : Strided<u64>{readers.thread(), readers.threads(), array.size() - body})
    on_element(array[i < head ? i : body + i]);
}

}  // namespace tally
