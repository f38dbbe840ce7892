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
template <class Vector, class T, class Schedule, class Prepare, class OnVector, class OnElement>
__device__ void read_array(Span<const T> array, Schedule schedule, Prepare prepare, OnVector on_vector,
                           OnElement on_element) {
  constexpr u32 tile_vectors = warp_lanes * vectors_in_flight;
  constexpr u32 tile_elements = tile_vectors * sizeof(Vector) / sizeof(T);
  constexpr u32 cache_line = 128;
  const u64 head = array.head_size(cache_line);
  const auto tiles = static_cast<u32>((array.size() - head) / tile_elements);

  struct Loaded {
    Vector vectors[vectors_in_flight];
  };
  const Vector* const vectors = reinterpret_cast<const Vector*>(array.data() + head) + lane_index();
  const auto load = [&](Loaded& loaded, u64 tile) {
#pragma unroll
    for (int i = 0; i < vectors_in_flight; ++i)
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
