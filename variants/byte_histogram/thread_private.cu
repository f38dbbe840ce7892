// Privatization per thread: each thread has its own table in shared memory, so an increment needs no atomic.
// The counters are single bytes, so that enough threads fit, and carry into a table for the block when they
// wrap. The tables limit occupancy, and each increment waits for the one before.

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

constexpr u32 block_threads = 128;

// A thread's counters for four values share a 32-bit word, and all its words lie in one bank.
__device__ u32 counter_index(u32 value, u32 thread) {
  return (value / 4 * block_threads + thread) * 4 + value % 4;
}

__global__ void __launch_bounds__(block_threads) count(Bytes text, u64* counts) {
  __shared__ u32 carries[byte_values];
  u8* const tables = shared_memory<u8>();
  const auto prepare = [&] {
    for (const u32 value : block_stride(byte_values)) carries[value] = 0;
    clear_shared_memory(block_threads * byte_values);
    __syncthreads();
  };
  read_bytes(text, InTurn{whole_grid()}, prepare, [&](u32 byte) {
    if (++tables[counter_index(byte, threadIdx.x)] == 0) atomicAdd(&carries[byte], 1);
  });
  __syncthreads();

  // Each group of four values starts at a different thread's table, which avoids bank conflicts.
  for (const u32 value : block_stride(byte_values)) {
    u32 sum = 0;
    for (u32 step = 0; step < block_threads; ++step)
      sum += tables[counter_index(value, (step + value / 4) % block_threads)];
    const u64 total = u64{carries[value]} * 256 + sum;
    if (total != 0) atomic_add(&counts[value], total);
  }
}

class ThreadPrivate {
 public:
  ThreadPrivate(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, block_threads, u64{block_threads} * byte_values, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    launch(count, grid_for_text(residency_, input.text), stream, input.text, output.counts.data());
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "A table of byte counters for every thread, then a reduction",
              .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
