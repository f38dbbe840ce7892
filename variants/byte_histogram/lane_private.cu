// Privatization without bank conflicts. A block has 32 tables in shared memory, one per lane, which all its
// warps share. They are interleaved so that all of a lane's counters lie in one bank. Lanes therefore never
// conflict, and every input runs at the same speed, for 32 KiB of shared memory per block.
// standalone/byte_histogram.cu is the same idea without dynamic scheduling and programmatic dependent launch.

#include "harness/api/cuda/read_tuning.cuh"
#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

constexpr u32 tables_bytes = sizeof(u32) * byte_values * warp_lanes;
// Each table gets at most a 32nd of a launch's bytes, so no 32-bit counter can overflow.
constexpr u64 max_launch_bytes = u64{1} << 36;

// A short text is all latency, so it is spread over as many warps as it can fill, and draws no tickets.
struct ShortReading {
  static constexpr int vectors = 1;
  static constexpr u64 most_rounds = 3;  // after these, more loads in flight win

  __device__ static InTurn schedule(u32* /*tickets*/) { return {whole_grid()}; }
};

// Without `add`, the only block stores its counts, and the output needs no clearing.
template <class Read>
__global__ void __launch_bounds__(1024) count(Bytes text, u32* tickets, u64* counts, bool add) {
  u32* const tables = shared_memory<u32>();
  u32* const mine = tables + lane_index();
  const auto prepare = [] {
    clear_shared_memory(tables_bytes);
    __syncthreads();
  };
  read_bytes<Read::vectors>(text, Read::schedule(tickets), prepare,
                            [&](u32 byte) { atomicAdd(&mine[u64{byte} * warp_lanes], 1); });
  __syncthreads();

  // One thread per byte value adds up its 32 counters. Each starts in a different bank.
  for (const u32 value : block_stride(byte_values)) {
    u64 total = 0;
#pragma unroll
    for (u32 step = 0; step < warp_lanes; ++step)
      total += tables[value * warp_lanes + (value + step) % warp_lanes];
    wait_for_previous_kernel();  // which clears the output
    if (!add) {
      counts[value] = total;
    } else if (total != 0) {
      atomic_add(&counts[value], total);
    }
  }
}

class LanePrivate {
 public:
  LanePrivate(const Setup&, u64 /*capacity*/, Resources& resources)
      : count_(reads_for_fast_memory(resources) ? count<Reading<true>> : count<Reading<false>>),
        residency_(tuned_residency(count_, tables_bytes, resources)),
        short_residency_(count<ShortReading>, residency_.threads, tables_bytes, resources.device()),
        short_rounds_(resources.tuning("reading") == 0 ? ShortReading::most_rounds : 0),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 block_bytes = u64{short_residency_.threads} * chunk_bytes;
    if (input.text.size() <= short_rounds_ * short_residency_.blocks * block_bytes) {
      const Grid grid = short_residency_.grid_for(input.text.size(), block_bytes);
      const bool add = grid.blocks.x > 1;
      if (add) reset(output.counts.span(), 0, stream);
      return launch(count<ShortReading>, add ? short_residency_.overlapped(grid) : grid, stream, input.text,
                    nullptr, output.counts.data(), add);
    }
    reset(output.counts.span(), 0, stream, tickets_.span());
    for_each_piece(input.text, max_launch_bytes, [&](Bytes piece) {
      if (piece.data() != input.text.data()) reset({}, 0, stream, tickets_.span());
      launch(count_, residency_.overlapped(grid_for_text(residency_, piece)), stream, piece, tickets_.data(),
             output.counts.data(), true);
    });
  }

 private:
  decltype(&count<Reading<true>>) count_;
  Residency residency_;
  Residency short_residency_;
  u64 short_rounds_;  // a reading that was asked for applies at any length
  Buffer<u32> tickets_;
};

TALLY_VARIANT(LanePrivate, .summary = "A table for each lane in shared memory, free of bank conflicts",
              .role = Role::champion, .reproducible = true, .tunables = read_tunables());

}  // namespace
}  // namespace tally::byte_histogram
