// Initialising device memory: resetting an output, and uploading a table.
#pragma once

#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/threads.cuh"

namespace tally {

static __global__ void reset_words(Span<u64> words, u64 value, Span<u32> zeroed) {
  let_next_kernel_start();
  for (const u64 i : grid_stride(words.size())) words[i] = value;
  for (const u64 i : grid_stride(zeroed.size())) zeroed[i] = 0;
}

// Fills a short output with `value` and zeroes an optional scratch array, in one launch. The next launch may
// overlap it.
inline void reset(Span<u64> words, u64 value, Stream stream, Span<u32> zeroed = {}) {
  launch(reset_words, grid_over(std::max(words.size(), zeroed.size() / 4)), stream, words, value, zeroed);
}

// Copies a read-only table to the device. It blocks, so it belongs in a constructor.
template <class T>
Buffer<T> upload(Span<const T> table, Resources& resources) {
  Buffer<T> buffer = resources.buffer<T>(table.size());
  if (!table.empty())
    TALLY_CUDA(cudaMemcpy(buffer.data(), table.data(), table.size_bytes(), cudaMemcpyHostToDevice));
  return buffer;
}

}  // namespace tally
