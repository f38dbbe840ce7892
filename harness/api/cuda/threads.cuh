// Grid-stride loops, warp and block reductions, 64-bit atomics and dynamic shared memory. Blocks must be
// one-dimensional, and a whole number of warps.
#pragma once

#include "harness/api/types.hpp"

namespace tally {

inline constexpr u32 warp_lanes = 32;
inline constexpr u32 all_lanes = 0xFFFFFFFF;

__device__ inline u32 lane_index() { return threadIdx.x % warp_lanes; }
__device__ inline u64 thread_index() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }

// The indices first, first + step, ... below a limit, for a range-based loop.
template <class Index>
struct Strided {
  Index index;
  Index step;
  Index limit;

  struct End {};
  __device__ Strided begin() const { return *this; }
  __device__ End end() const { return {}; }
  __device__ Index operator*() const { return index; }
  __device__ void operator++() { index += step; }
  __device__ bool operator!=(End) const { return index < limit; }
};

__device__ inline Strided<u64> grid_stride(u64 count) {
  return {thread_index(), u64{gridDim.x} * blockDim.x, count};
}
__device__ inline Strided<u32> block_stride(u32 count) { return {threadIdx.x, blockDim.x, count}; }

// A rotating shuffle: the first lane gets the last lane's value. The whole warp calls it.
__device__ inline u32 from_lane_below(u32 value) {
  return __shfl_sync(all_lanes, value, static_cast<int>(lane_index() + warp_lanes - 1));
}

// Warp reduction. The whole warp calls it, and every lane gets the sum.
template <class T>
__device__ T warp_sum(T value) {
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(all_lanes, value, distance);
  return value;
}
#if __CUDA_ARCH__ >= 800
__device__ inline u32 warp_sum(u32 value) { return __reduce_add_sync(all_lanes, value); }
#endif

// The whole warp calls it, and every lane gets the highest value.
__device__ inline u32 warp_max(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(all_lanes, value);
#else
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2)
    value = max(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
#endif
}

// A warp-level prefix sum that includes the lane's own value. The whole warp calls it.
template <class T>
__device__ T warp_inclusive_sum(T value) {
  for (u32 distance = 1; distance < warp_lanes; distance *= 2) {
    const T below = __shfl_up_sync(all_lanes, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

// CUDA's 64-bit atomics take unsigned long long, which u64 is not on Linux. These return the old value.
__device__ inline u64 atomic_add(u64* total, u64 value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(total), static_cast<unsigned long long>(value));
}

__device__ inline u64 atomic_min(u64* lowest, u64 value) {
  return atomicMin(reinterpret_cast<unsigned long long*>(lowest), static_cast<unsigned long long>(value));
}
// A volatile load, for a value that other blocks may be changing.
__device__ inline u64 load_fresh(const u64* value) { return *static_cast<const volatile u64*>(value); }

// Warp aggregation: adds all the lanes' counts to a total with one atomic. The whole warp calls it.
__device__ inline void add_from_warp(u64* total, u64 count) {
  if (__any_sync(all_lanes, count != 0) == 0) return;
  count = warp_sum(count);
  if (lane_index() == 0) atomic_add(total, count);
}

// Adds all the threads' counts to a total with one atomic. The whole block calls it, at most once.
__device__ inline void add_from_block(u64* total, u64 count) {
  __shared__ u64 by_warp[warp_lanes];
  count = warp_sum(count);
  if (lane_index() == 0) by_warp[threadIdx.x / warp_lanes] = count;
  __syncthreads();
  if (threadIdx.x < warp_lanes)
    add_from_warp(total, threadIdx.x < blockDim.x / warp_lanes ? by_warp[threadIdx.x] : 0);
}

// The block's dynamic shared memory, aligned to 16 bytes.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

// The whole block calls it, and must synchronise afterwards. `bytes` is a multiple of 16.
__device__ inline void clear_shared_memory(u32 bytes) {
  for (const u32 i : block_stride(bytes / sizeof(uint4))) shared_memory<uint4>()[i] = uint4{};
}

}  // namespace tally
