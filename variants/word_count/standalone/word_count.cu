// Counts the words of a UTF-8 text by counting where they start, in one pass that writes nothing.
// A thread loads 16 bytes and finds ASCII's white space four bytes at a time (SWAR: SIMD within a register).
// The count is then corrected at each of Unicode's multi-byte spaces. A block reduction adds up the counts.
//
// Run it:  nvcc word_count.cu && ./a.out      To use it in your program, define NO_MAIN.
// Limits:  any size and alignment. Words are separated by Unicode's White_Space; any other byte is a letter,
//          even in invalid UTF-8. Text that is not ASCII is slower.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <string>

#define RETURN_IF_ERROR(call) \
  if (const cudaError_t error = (call); error != cudaSuccess) return error

namespace word_counting {

using u64 = unsigned long long;  // the type that CUDA's 64-bit atomics take
constexpr unsigned block_threads = 512, top_bits = 0x80808080;

__device__ bool is_space(unsigned byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// The same for four 7-bit bytes, with each answer in its byte's top bit. No sum carries into the next byte.
__device__ unsigned are_spaces(unsigned x) {
  return ((x + 0x77777777) & ~(x + 0x72727272)) | ~((x ^ 0x20202020) + 0x7F7F7F7F);
}

// The length of the multi-byte space at text[i], or 0.
__device__ unsigned wide_space_at(const uint8_t* text, u64 size, u64 i) {
  const unsigned c = text[i] << 16 | (i + 1 < size ? text[i + 1] << 8 : 0) | (i + 2 < size ? text[i + 2] : 0);
  if (c >> 8 == 0xC285 || c >> 8 == 0xC2A0) return 2;
  const bool found = c == 0xE19A80 || (c >= 0xE28080 && c <= 0xE2808A) || c == 0xE280A8 || c == 0xE280A9 ||
                     c == 0xE280AF || c == 0xE2819F || c == 0xE38080;
  return found ? 3 : 0;
}

// The ASCII rule takes a multi-byte space for letters: it may count a word there, and miss the one after it.
__device__ int correction_at(const uint8_t* text, u64 size, u64 i) {
  const u64 end = i + wide_space_at(text, size, i);
  if (end == i) return 0;
  const bool missed = end < size && !is_space(text[end]) && !wide_space_at(text, size, end);
  return missed - (i == 0 || is_space(text[i - 1]));
}

// The text is `head` bytes, then `vectors` aligned vectors of 16 bytes, and then fewer than 16 bytes.
__global__ void __launch_bounds__(block_threads)
    count_kernel(const uint8_t* text, u64 size, u64 head, u64 vectors, u64* words) {
  const u64 thread = u64{blockIdx.x} * block_threads + threadIdx.x;
  long long count = 0;
  for (u64 n = thread; n < vectors; n += u64{gridDim.x} * block_threads) {  // a grid-stride loop
    const u64 i = head + n * 16;
    const uint4 vector = __ldg(reinterpret_cast<const uint4*>(text + i));
    unsigned parts[] = {vector.x, vector.y, vector.z, vector.w};
    unsigned before = is_space(__ldg(text + i - 1)) ? top_bits : 0, starts = 0, leads = 0;
    if (((vector.x | vector.y | vector.z | vector.w) & top_bits) != 0) {
      // Bit 8j + k of `leads` marks byte j of part k if it is 0xC0 to 0xC3 or 0xE0 to 0xE3.
      for (unsigned& part : parts) {
        leads = leads >> 1 | (part & ~(((part ^ 0x40404040) & 0x5C5C5C5C) + 0x7F7F7F7F) & top_bits) >> 4;
        part = (part & ~top_bits) | (part & top_bits) >> 1;  // bytes from 0x80 up become 7-bit letters
      }
      for (; leads != 0; leads &= leads - 1) {
        const unsigned bit = __ffs(static_cast<int>(leads)) - 1;
        count += correction_at(text, size, i + (bit % 8 * 4 + bit / 8));
      }
    }
    for (const unsigned part : parts) {  // a word starts at each letter that follows a space
      const unsigned spaces = are_spaces(part);
      starts = (starts >> 1) + (__funnelshift_l(before, spaces, 8) & ~spaces & top_bits);
      before = spaces;
    }
    count += __popc(starts);
  }
  // The first threads take the bytes before and after the vectors.
  if (const u64 i = thread < head ? thread : thread + vectors * 16; i < size)
    count += ((i == 0 || is_space(text[i - 1])) && !is_space(text[i])) + correction_at(text, size, i);

  using BlockReduce = cub::BlockReduce<long long, block_threads>;
  __shared__ BlockReduce::TempStorage storage;
  count = BlockReduce(storage).Sum(count);
  if (threadIdx.x == 0) atomicAdd(words, static_cast<u64>(count));
}

// Queues all the work on `stream`. `text` and the result, `words`, are in device memory.
cudaError_t count_words(const uint8_t* text, u64 size, u64* words, cudaStream_t stream) {
  int device = 0, sms = 0, per_sm = 0;
  RETURN_IF_ERROR(cudaGetDevice(&device));
  RETURN_IF_ERROR(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  RETURN_IF_ERROR(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, count_kernel, block_threads, 0));
  // The head ends on a cache line, and is never empty, so that every vector has a byte before it.
  const u64 head = std::min<u64>(size, 128 - reinterpret_cast<uintptr_t>(text) % 128);
  const u64 vectors = (size - head) / 16;
  const u64 blocks = std::min(static_cast<u64>(sms) * per_sm, vectors / block_threads + 1);
  RETURN_IF_ERROR(cudaMemsetAsync(words, 0, sizeof(u64), stream));
  count_kernel<<<static_cast<unsigned>(blocks), block_threads, 0, stream>>>(text, size, head, vectors, words);
  return cudaGetLastError();
}

}  // namespace word_counting

#ifndef NO_MAIN
using namespace word_counting;

static cudaError_t count_on_device(const std::string& text, u64& words) {
  uint8_t* memory = nullptr;  // the result, and then the text at an odd address
  RETURN_IF_ERROR(cudaMalloc(&memory, 9 + text.size()));
  RETURN_IF_ERROR(cudaMemcpy(memory + 9, text.data(), text.size(), cudaMemcpyHostToDevice));
  RETURN_IF_ERROR(count_words(memory + 9, text.size(), reinterpret_cast<u64*>(memory), nullptr));
  RETURN_IF_ERROR(cudaMemcpy(&words, memory, sizeof words, cudaMemcpyDeviceToHost));
  return cudaFree(memory);
}

int main() {
  const char* const pieces[] = {" ", "\n", "\u00A0", "\u3000", "a", "word", "\u00E9", "\u2014"};
  std::string text;
  u64 got = 0, want = 0;
  for (u64 i = 0, last = 0; text.size() < 10'000'000 || text.size() % 2 == 0; ++i) {
    const u64 piece = i * i % 1009 % 8;
    want += last < 4 && piece >= 4;  // the first four pieces are spaces
    text += pieces[last = piece];
  }
  if (const cudaError_t error = count_on_device(text, got); error != cudaSuccess) {
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("%llu words in %zu bytes: %s\n", got, text.size(), got == want ? "correct" : "WRONG");
  return got == want ? 0 : 1;
}
#endif
