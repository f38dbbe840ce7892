// A table for each lane, shared by all the warps of a block. The 32 tables are interleaved so that a
// lane's counts all lie in one bank of shared memory. No two lanes of a warp ever meet, whatever the
// bytes are, so every text runs at the same speed.

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

constexpr u32 block_threads = 1024;
constexpr u32 tables_bytes = sizeof(u32) * byte_values * warp_lanes;
// A lane's tables get a 32nd of the bytes, so no 32-bit count can overflow.
constexpr u64 most_per_launch = u64{1} << 36;

__global__ void __launch_bounds__(block_threads) count(Bytes text, u32* tickets, u64* counts) {
  u32* const tables = shared_memory<u32>();
  u32* const mine = tables + lane_index();
  const auto prepare = [] {
    clear_shared_memory(tables_bytes);
    __syncthreads();
  };
  read_bytes(text, ByTicket(whole_grid(), tickets), prepare,
             [&](u32 byte) { atomicAdd(&mine[u64{byte} * warp_lanes], 1); });
  __syncthreads();

  // A thread adds up one value's counts, starting in a bank of its own.
  const u32 value = threadIdx.x;
  if (value >= byte_values) return;
  u64 total = 0;
#pragma unroll
  for (u32 step = 0; step < warp_lanes; ++step)
    total += tables[value * warp_lanes + (value + step) % warp_lanes];
  wait_for_previous_kernel();  // which clears the output
  if (total != 0) atomic_add(&counts[value], total);
}

class LanePrivate {
 public:
  LanePrivate(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(
            Residency(count, block_threads, tables_bytes, resources.device()).one_each(resources.device())),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream, tickets_.span());
    for_each_piece(input.text, most_per_launch, [&](Bytes piece) {
      if (piece.data() != input.text.data()) reset({}, 0, stream, tickets_.span());
      launch(count, residency_.overlapped(grid_for_text(residency_, piece)), stream, piece, tickets_.data(),
             output.counts.data());
    });
  }

 private:
  Residency residency_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(LanePrivate, .summary = "A table for each lane in shared memory, free of bank conflicts",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
