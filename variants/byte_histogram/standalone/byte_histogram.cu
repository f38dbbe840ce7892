// A histogram of the 256 byte values, by privatization in shared memory without bank conflicts.
// Each block keeps 32 tables, one per lane, interleaved so that all of a lane's counters lie in one bank.
// The lanes of a warp therefore never conflict, and the speed does not depend on the data.
//
// Run it:  nvcc byte_histogram.cu && ./a.out      To use it in your program, define NO_MAIN.
// Limits:  any size and alignment. A block needs 32 KiB of shared memory.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#define RETURN_IF_ERROR(call) \
  if (const cudaError_t error = (call); error != cudaSuccess) return error

namespace histogram {

using u64 = unsigned long long;  // the type that CUDA's 64-bit atomics take
constexpr unsigned bins = 256, lanes = 32, block_threads = 1024;

__global__ void __launch_bounds__(block_threads) count_kernel(const uint8_t* data, u64 size, u64* counts) {
  __shared__ unsigned tables[bins * lanes];
  for (unsigned i = threadIdx.x; i < bins * lanes; i += block_threads) tables[i] = 0;
  __syncthreads();
  unsigned* const table = tables + threadIdx.x % lanes;
  const auto add = [&](unsigned byte) { atomicAdd(&table[u64{byte} * lanes], 1); };

  // A grid-stride loop over aligned 16-byte vectors. Narrower loads would not keep the memory busy.
  const u64 thread = u64{blockIdx.x} * block_threads + threadIdx.x;
  const u64 head = min(size, u64{-reinterpret_cast<uintptr_t>(data) % 128});  // up to a cache line
  const u64 vectors = (size - head) / 16;
  for (u64 i = thread; i < vectors; i += u64{gridDim.x} * block_threads) {
    const uint4 vector = __ldg(reinterpret_cast<const uint4*>(data + head) + i);
    const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
    for (int n = 0; n < 16; ++n) add(__byte_perm(words[n / 4], 0, 0x4440 + n % 4));  // byte n
  }
  // The first threads take the bytes before and after the vectors.
  if (thread < size - vectors * 16) add(data[thread < head ? thread : thread + vectors * 16]);
  __syncthreads();

  // One thread per bin adds up its 32 counters. Each starts in a different bank.
  const unsigned bin = threadIdx.x;
  if (bin >= bins) return;
  u64 total = 0;
  for (unsigned n = 0; n < lanes; ++n) total += tables[bin * lanes + (bin + n) % lanes];
  if (total != 0) atomicAdd(&counts[bin], total);
}

// Queues all the work on `stream`. `data` and the 256 `counts` are in device memory.
cudaError_t count_bytes(const uint8_t* data, u64 size, u64* counts, cudaStream_t stream) {
  int device = 0, sms = 0, per_sm = 0;
  RETURN_IF_ERROR(cudaGetDevice(&device));
  RETURN_IF_ERROR(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  RETURN_IF_ERROR(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, count_kernel, block_threads, 0));
  // One wave of blocks, or fewer for a short input. A table gets a 32nd of its block's bytes, so
  // with at most 2^36 bytes per block no 32-bit counter can overflow.
  const u64 wave = static_cast<u64>(sms) * per_sm;
  const u64 blocks = std::max(std::min(wave, size / 16 / block_threads), (size >> 36) + 1);
  RETURN_IF_ERROR(cudaMemsetAsync(counts, 0, bins * sizeof(u64), stream));
  count_kernel<<<static_cast<unsigned>(blocks), block_threads, 0, stream>>>(data, size, counts);
  return cudaGetLastError();
}

}  // namespace histogram

#ifndef NO_MAIN
using namespace histogram;

static cudaError_t count_on_device(const std::vector<uint8_t>& data, std::vector<u64>& counts) {
  uint8_t* device_data = nullptr;
  u64* device_counts = nullptr;
  RETURN_IF_ERROR(cudaMalloc(&device_data, data.size() + 1));  // the data starts at an odd address
  RETURN_IF_ERROR(cudaMalloc(&device_counts, bins * sizeof(u64)));
  RETURN_IF_ERROR(cudaMemcpy(device_data + 1, data.data(), data.size(), cudaMemcpyHostToDevice));
  RETURN_IF_ERROR(count_bytes(device_data + 1, data.size(), device_counts, nullptr));
  RETURN_IF_ERROR(cudaMemcpy(counts.data(), device_counts, bins * sizeof(u64), cudaMemcpyDeviceToHost));
  RETURN_IF_ERROR(cudaFree(device_data));
  return cudaFree(device_counts);
}

int main() {
  std::vector<uint8_t> data(10'000'019);
  std::vector<u64> got(bins), want(bins);
  for (u64 i = 0; i < data.size(); ++i) data[i] = static_cast<uint8_t>(i * i % 1009);
  for (const uint8_t byte : data) ++want[byte];
  if (const cudaError_t error = count_on_device(data, got); error != cudaSuccess) {
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("%llu of %zu bytes are 'a': %s\n", got['a'], data.size(), got == want ? "correct" : "WRONG");
  return got == want ? 0 : 1;
}
#endif
