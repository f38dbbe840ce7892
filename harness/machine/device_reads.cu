// Read-only kernels, for the device's bandwidth ceiling, for flushing its L2, and for checksums.

#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/threads.cuh"
#include "harness/machine/device.hpp"

namespace tally::device {
namespace {

__device__ u64 total;

template <int Unroll>
__global__ void read_all(Span<const uint4> vectors) {
  const u64 tile = u64{blockDim.x} * Unroll;
  u32 mixed = 0;
  for (u64 first = blockIdx.x * tile + threadIdx.x; first < vectors.size(); first += gridDim.x * tile) {
    uint4 loaded[Unroll];
#pragma unroll
    for (int i = 0; i < Unroll; ++i) {
      const u64 index = first + u64{blockDim.x} * i;
      loaded[i] = index < vectors.size() ? __ldg(&vectors[index]) : uint4{};
    }
#pragma unroll
    for (const uint4& vector : loaded) mixed += vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  // A possible store keeps the compiler from dropping the loads. It almost never happens, so no line is
  // dirtied.
  if (mixed == 0x9E3779B9) total = mixed;
}

__device__ u64 scramble(u64 word, u64 position) {
  word = (word ^ position * 0x9E3779B97F4A7C15) * 0xBF58476D1CE4E5B9;
  return (word ^ word >> 29) * 0x94D049BB133111EB;
}

// Each step of scramble() is one to one, so a change to any one word changes the sum.
__global__ void sum_scrambled(Span<const ulonglong2> pairs) {
  u64 sum = 0;
  for (const u64 i : grid_stride(pairs.size())) {
    const ulonglong2 pair = pairs[i];
    sum += scramble(pair.x, 2 * i) + scramble(pair.y, 2 * i + 1);
  }
  add_from_warp(&total, sum);
}

template <class T>
Span<const T> as(Span<const std::byte> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace

void read(Span<const std::byte> bytes, int loop) {
  struct Loop {
    void (*kernel)(Span<const uint4>);
    u32 unroll;
    u32 threads;
    u32 blocks_per_sm;  // 0 launches one block per tile
  };
  const Loop loops[read_loops] = {{read_all<4>, 4, 512, 0}, {read_all<4>, 4, 256, 0},
                                  {read_all<8>, 8, 256, 0}, {read_all<2>, 2, 1024, 0},
                                  {read_all<4>, 4, 256, 8}, {read_all<4>, 4, 1024, 1}};
  const Loop& chosen = loops[loop];
  const Span<const uint4> vectors = as<uint4>(bytes);
  const u64 blocks = chosen.blocks_per_sm == 0
                         ? ceil_div(vectors.size(), u64{chosen.threads} * chosen.unroll)
                         : u64{chosen.blocks_per_sm} * describe().limits.multiprocessors;
  launch(chosen.kernel, {static_cast<u32>(blocks), chosen.threads}, stream(), vectors);
}

u64 checksum(Span<const std::byte> bytes) {
  u64 sum = 0;
  TALLY_CUDA(cudaMemcpyToSymbolAsync(total, &sum, sizeof sum, 0, cudaMemcpyHostToDevice, stream()));
  constexpr u32 threads = 256;
  const Span<const ulonglong2> pairs = as<ulonglong2>(bytes);
  const u64 blocks =
      std::clamp<u64>(pairs.size() / (u64{threads} * 8), 1, u64{describe().limits.multiprocessors} * 8);
  launch(sum_scrambled, {static_cast<u32>(blocks), threads}, stream(), pairs);
  TALLY_CUDA(cudaMemcpyFromSymbolAsync(&sum, total, sizeof sum, 0, cudaMemcpyDeviceToHost, stream()));
  wait_for_stream();
  return sum;
}

}  // namespace tally::device
