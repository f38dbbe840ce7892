// The first occurrence of a needle in a text on a GPU (memmem), by a q-gram filter on aligned loads.
// Wherever a needle of at least 2q - 1 bytes lies, it covers q aligned bytes of the text, at one of q phases.
// So each 16-byte load is tested in registers against the needle's q-gram for every phase, and bytes are
// compared only where one agrees. atomicMin keeps the lowest match, and blocks exit early once past it.
//
// Run:    nvcc find_first.cu && ./a.out      (define NO_MAIN to include it in your own program)
// Limits: any sizes and addresses. It is slower for needles under 7 bytes, where the filter passes often, and
//         on periodic text it can compare a needle's length at every offset.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

#define RETURN_IF_FAILED(call)                                  \
  if (const cudaError_t status = (call); status != cudaSuccess) \
  return std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)), status

namespace substring {

using u64 = unsigned long long;
constexpr unsigned block_threads = 256;
constexpr unsigned loads = 4;  // in flight per thread: more hide more latency, but take registers
constexpr unsigned tile_bytes = block_threads * loads * 16;

// 32 bits that stand for the Q bytes from byte `at` of `words`, where `at` is a multiple of Q.
template <int Q>
__device__ unsigned fingerprint(const unsigned* words, int at) {
  unsigned hash = words[at / 4];
  if constexpr (Q < 4) hash = hash >> at % 4 * 8 & ((1 << Q * 8) - 1);
  for (int i = 1; i < Q / 4; ++i) hash = hash * 0x9E3779B1 + words[at / 4 + i];
  return hash;
}

// A match can start at the offsets [0, starts).
template <int Q>
__global__ void search(const char* text, size_t starts, const char* needle, size_t needle_size, u64* first) {
  __shared__ unsigned wanted[Q];  // by phase
  if (threadIdx.x < Q) {
    unsigned words[4] = {};
    memcpy(words, needle + (Q - 1 - threadIdx.x), Q);
    wanted[threadIdx.x] = fingerprint<Q>(words, 0);
  }
  __syncthreads();
  const volatile u64& best = *first;
  const auto try_start = [&](size_t start) {
    size_t i = 0;
    while (i < needle_size && text[start + i] == needle[i]) ++i;
    if (i == needle_size && start < best) atomicMin(first, u64{start});
  };

  // Vector v filters the 16 starts from head + 16 v. Starts outside the whole tiles are all tried.
  const size_t head = min(starts, -(reinterpret_cast<uintptr_t>(text) + Q - 1) % 16);
  const size_t tiles = (starts - head) / tile_bytes, filtered = tiles * tile_bytes;
  const uint4* const vectors = reinterpret_cast<const uint4*>(text + head + Q - 1);
  const size_t thread = size_t{blockIdx.x} * block_threads + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * block_threads;
  for (size_t i = thread; i < starts - filtered; i += stride) try_start(i < head ? i : i + filtered);

  for (size_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {  // a grid-stride loop over tiles
    const size_t v = tile * block_threads * loads + threadIdx.x;
    uint4 loaded[loads];
    for (size_t j = 0; j < loads; ++j) loaded[j] = __ldg(vectors + v + j * block_threads);
    // One thread per block polls, since one address could not serve every warp.
    const bool past_a_match = threadIdx.x == 0 && best < tile * tile_bytes;
#pragma unroll
    for (size_t j = 0; j < loads; ++j) {
      const unsigned words[] = {loaded[j].x, loaded[j].y, loaded[j].z, loaded[j].w};
      bool passes = false;
      for (int i = 0; i < 16; ++i) passes |= fingerprint<Q>(words, i / Q * Q) == wanted[i % Q];
#pragma unroll 1
      for (int i = 0; passes && i < 16; ++i) try_start(head + 16 * (v + j * block_threads) + i);
    }
    if (__syncthreads_or(past_a_match)) return;
  }
}

// Writes the lowest offset of a match, or ~0 if there is none. All pointers are to device memory.
inline cudaError_t find_first(const char* text, size_t size, const char* needle, size_t needle_size,
                              u64* first, cudaStream_t stream) {
  RETURN_IF_FAILED(cudaMemsetAsync(first, needle_size == 0 ? 0 : 0xFF, sizeof *first, stream));
  if (needle_size == 0 || size < needle_size) return cudaSuccess;
  auto kernel = needle_size >= 31 ? search<16> : needle_size >= 15 ? search<8> : search<4>;
  if (needle_size < 7) kernel = needle_size >= 3 ? search<2> : search<1>;
  int device = 0, sms = 0, per_sm = 0;
  RETURN_IF_FAILED(cudaGetDevice(&device));
  RETURN_IF_FAILED(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  RETURN_IF_FAILED(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, block_threads, 0));
  const size_t blocks = std::min(static_cast<size_t>(sms) * per_sm, size / block_threads + 1);
  kernel<<<blocks, block_threads, 0, stream>>>(text, size - needle_size + 1, needle, needle_size, first);
  return cudaGetLastError();
}

}  // namespace substring

#ifndef NO_MAIN
int main() {
  std::string text;
  for (int i = 0; text.size() < 10'000'001; ++i) text += std::to_string(i % 1'000'000) + ' ';
  text.resize(10'000'001);
  const std::string needle = "123456 123457 123458 123459 123460";
  size_t want = 0;
  while (text.compare(want, needle.size(), needle) != 0) ++want;

  char *haystack = nullptr, *pattern = nullptr;
  substring::u64 got = 0, *first = nullptr;
  RETURN_IF_FAILED(cudaMalloc(&haystack, text.size() + 1));
  RETURN_IF_FAILED(cudaMalloc(&pattern, needle.size()));
  RETURN_IF_FAILED(cudaMalloc(&first, sizeof *first));
  RETURN_IF_FAILED(cudaMemcpy(haystack + 1, text.data(), text.size(), cudaMemcpyHostToDevice));
  RETURN_IF_FAILED(cudaMemcpy(pattern, needle.data(), needle.size(), cudaMemcpyHostToDevice));
  RETURN_IF_FAILED(substring::find_first(haystack + 1, text.size(), pattern, needle.size(), first, nullptr));
  RETURN_IF_FAILED(cudaMemcpy(&got, first, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("the first match is at %llu: %s\n", got, got == want ? "right" : "WRONG");
  for (void* memory : {(void*)haystack, (void*)pattern, (void*)first}) RETURN_IF_FAILED(cudaFree(memory));
  return got == want ? 0 : 1;
}
#endif
