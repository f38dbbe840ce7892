// Privatization in fixed point. Each block keeps a count and a sum of fractions per bin in shared memory,
// where only 32-bit integer atomics are native, and merges them into the output once. Integer sums are exact
// in any order, so every run gives the same bits. It costs two shared atomics per sample, and warp
// aggregation saves those where a whole warp's samples share a bin.
//
// A grid that is too long for that gets a denser table (detail/weight_table.cuh), split into windows if need
// be. The blocks of each window read all the samples, mostly from L2. Past a few windows, global atomics on
// the output are quicker.

#include <cmath>

#include "variants/linear_binning/detail/shared_table.cuh"
#include "variants/linear_binning/detail/weight_table.cuh"

namespace tally::linear_binning {
namespace {

constexpr u32 max_windows = 8;
constexpr u64 max_samples_per_launch = u64{1} << 31;  // so that no 32-bit count can overflow

__global__ void to_doubles(Span<double> bins) {
  for (const u64 bin : grid_stride(bins.size())) bins[bin] = from_fixed(__double_as_longlong(bins[bin]));
}

__global__ void __launch_bounds__(block_threads)
    bin_in_shared(Span<const float> samples, Setup setup, Layout layout, u32* tickets, OutputAdder adder) {
  const SharedTable table(layout);
  const auto prepare = [&] {
    clear_shared_memory(layout.bytes());
    __syncthreads();
  };
  const auto add = [&](u32 bin, u32 count, u32 fractions) {
    if (table.add(bin, count, fractions)) table.carry(bin);
  };
  const auto run = [&](u32 bin, u32 fractions) {
    if (lane_index() == 0) add(bin, warp_samples, fractions);
  };
  // Issue all the atomics before using any result, so that their latencies overlap.
  const auto four = [&](const BinAndFraction(&at)[4]) {
    bool wrapped[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) wrapped[i] = table.add(at[i].bin, 1, at[i].fraction);
    if (!(wrapped[0] || wrapped[1] || wrapped[2] || wrapped[3])) return;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (wrapped[i]) table.carry(at[i].bin);
    }
  };
  const u32 rejected = read_fixed_point(samples, setup.top(), ByTicket(whole_grid(), tickets), prepare, run,
                                        four, [&](BinAndFraction at) { add(at.bin, 1, at.fraction); });
  __syncthreads();
  wait_for_previous_kernel();  // which clears the output
  adder.merge(0, setup.bins, [&](u32 bin) { return table.weight(bin); });
  add_from_warp(adder.sums.rejected, rejected);
}

// Sums a warp's samples in registers while they all fall in one bin. In the table they would send a carry to
// the same global address every 256 samples, and those atomics would set the speed.
struct PendingRun {
  u32 bin = 0;
  u32 count = 0;
  u64 fractions = 0;

  __device__ void end(OutputAdder adder) const {
    adder.add(bin, fixed_weight(count, fractions, 0));
    adder.add(bin + 1, fractions);
  }
};

template <bool Windowed>
__global__ void __launch_bounds__(block_threads)
    bin_in_packed_table(Span<const float> samples, Setup setup, u32 windows, u32 window_words,
                        OutputAdder adder) {
  const u32 window = Windowed ? blockIdx.x % windows : 0;
  const WeightTable<Windowed> table(window * window_words, window_words, adder);
  const auto prepare = [&] {
    clear_shared_memory((window_words + table.spare_words) * sizeof(u32));
    __syncthreads();
    wait_for_previous_kernel();  // which clears the output
  };
  PendingRun pending;
  const auto run = [&](u32 bin, u32 fractions) {
    if (window != 0 || lane_index() != 0) return;
    if (bin != pending.bin) {
      pending.end(adder);
      pending = {bin};
    }
    pending.count += warp_samples;
    pending.fractions += fractions;
  };
  const auto weight_of = [](BinAndFraction at, u32 side) {
    return side == 0 ? fixed_one - at.fraction : at.fraction;
  };
  const auto four = [&](const BinAndFraction(&at)[4]) {
    u32 old[8];
    bool wrapped = false;
#pragma unroll
    for (u32 i = 0; i < 8; ++i) old[i] = table.add(at[i / 2].bin + i % 2, weight_of(at[i / 2], i % 2));
#pragma unroll
    for (u32 i = 0; i < 8; ++i)
      wrapped |= table.wrapped(at[i / 2].bin + i % 2, weight_of(at[i / 2], i % 2), old[i]);
    if (!wrapped) return;
#pragma unroll
    for (u32 i = 0; i < 8; ++i)
      table.carry_if_wrapped(at[i / 2].bin + i % 2, weight_of(at[i / 2], i % 2), old[i]);
  };
  const auto one = [&](BinAndFraction at) {
#pragma unroll
    for (u32 side = 0; side < 2; ++side)
      table.carry_if_wrapped(at.bin + side, weight_of(at, side),
                             table.add(at.bin + side, weight_of(at, side)));
  };
  const InTurn schedule{{blockIdx.x / windows, gridDim.x / windows}};
  const u32 rejected = read_fixed_point(samples, setup.top(), schedule, prepare, run, four, one);
  pending.end(adder);
  __syncthreads();
  table.merge();
  if (window == 0) add_from_warp(adder.sums.rejected, rejected);
}

__global__ void __launch_bounds__(block_threads)
    bin_in_global(Span<const float> samples, Setup setup, OutputAdder adder) {
  const float top = setup.top();
  u32 rejected = 0;
  // A rejected sample gets no weight on either side.
  const auto locate = [&](float sample) -> BinAndFraction {
    if (on_grid(sample, top)) {
      return {static_cast<u32>(sample), __float2uint_rn((sample - truncf(sample)) * fixed_one)};
    }
    ++rejected;
    return {setup.bins, 0};
  };
  const auto add_both = [&](BinAndFraction at, u32 count) {
    if (at.bin == setup.bins) return;
    adder.add(at.bin, fixed_weight(count, at.fraction, 0));
    adder.add(at.bin + 1, at.fraction);
  };
  const auto four = [&](float4 v) {
    const BinAndFraction at[4] = {locate(v.x), locate(v.y), locate(v.z), locate(v.w)};
    if (all_in_one_bin(at)) {
      const u32 fractions = sum_of_fractions(at);
      if (lane_index() == 0) add_both({at[0].bin, fractions}, warp_samples);
      return;
    }
    // A pair of lanes adds a sample's two weights in one instruction, which mostly touches one L2 sector.
    const u32 upper = lane_index() % 2;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const int owner = static_cast<int>(lane_index() - upper) + i % 2;
      const u32 bin = __shfl_sync(all_lanes, at[i / 2].bin, owner);
      const u32 fraction = __shfl_sync(all_lanes, at[i / 2].fraction, owner);
      if (bin != setup.bins) adder.add(bin + upper, upper != 0 ? fraction : fixed_one - fraction);
    }
  };
  read_array<float4>(
      samples, InTurn{whole_grid()}, [] { wait_for_previous_kernel(); }, four,
      [&](float sample) { add_both(locate(sample), 1); });
  add_from_warp(adder.sums.rejected, rejected);
}

class SharedFixedPoint {
 public:
  SharedFixedPoint(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup),
        device_(resources.device()),
        in_shared_(bin_in_shared, block_threads, 0, device_),
        in_packed_table_(bin_in_packed_table<false>, block_threads, 0, device_),
        in_windows_(bin_in_packed_table<true>, block_threads, 0, device_),
        in_global_(bin_in_global, block_threads, 0, device_),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 count = input.samples.size();
    const OutputAdder adder{Sums(output), count >= OutputAdder::max_exact_samples};
    clear_output(adder.sums, stream, tickets_.span());
    add(input.samples.slice(0, max_samples_per_launch), adder, in_shared_.can_overlap, stream);
    for (u64 first = max_samples_per_launch; first < count; first += max_samples_per_launch) {
      TALLY_CUDA(cudaMemsetAsync(tickets_.data(), 0, tickets_.bytes().size(), stream));
      add(input.samples.slice(first, first + max_samples_per_launch), adder, false, stream);
    }
    if (adder.as_integers) launch(to_doubles, grid_over(setup_.bins), stream, adder.sums.bins);
  }

 private:
  void add(Span<const float> samples, OutputAdder adder, bool overlap, Stream stream) const {
    const auto grid_of = [&](const Residency& residency, u32 max_blocks) {
      Grid grid = residency.grid_for(samples.size(), samples_per_step(residency));
      grid.blocks.x = std::min(grid.blocks.x, max_blocks);
      grid.overlap = overlap;
      return grid;
    };
    if (Layout{setup_.bins, 0}.bytes() <= device_.shared_bytes) {
      Grid grid = grid_of(in_shared_, device_.multiprocessors);
      const Layout layout = layout_for(samples.size() / grid.blocks.x);
      grid.shared_bytes = layout.bytes();
      return launch(bin_in_shared, grid, stream, samples, setup_, layout, tickets_.data(), adder);
    }
    const u32 words = WeightTable<true>::words_for(setup_.bins);
    constexpr u32 spare = WeightTable<true>::spare_words;
    const auto min_windows =
        static_cast<u32>(ceil_div(words, device_.shared_bytes / sizeof(uint4) * 4 - spare));
    const u32 window_limit = std::min(max_windows, device_.multiprocessors);
    if (min_windows > window_limit)
      return launch(bin_in_global, grid_of(in_global_, in_global_.blocks), stream, samples, setup_, adder);
    const u32 readers = blocks_per_window(samples.size());
    const u32 windows = std::clamp(device_.multiprocessors / readers, min_windows, window_limit);
    const auto window_words = static_cast<u32>(round_up(ceil_div(words, windows), 4));
    Grid grid = grid_of(windows == 1 ? in_packed_table_ : in_windows_,
                        std::min(readers, device_.multiprocessors / windows));
    grid.blocks.x *= windows;
    grid.shared_bytes = (window_words + spare) * sizeof(u32);
    launch(windows == 1 ? bin_in_packed_table<false> : bin_in_packed_table<true>, grid, stream, samples,
           setup_, windows, window_words, adder);
  }

  // Copies of the table must be cleared and merged, and they shrink L1, so only long inputs get them.
  Layout layout_for(u64 block_samples) const {
    constexpr u64 samples_per_word = 16;
    const u64 max_bytes = std::min<u64>(device_.shared_bytes, 96 << 10);
    Layout layout{setup_.bins, 0};
    while (1U << layout.copy_bits < warp_lanes && 2 * u64{layout.bytes()} <= max_bytes &&
           2 * u64{layout.words()} * samples_per_word <= block_samples) {
      ++layout.copy_bits;
    }
    return layout;
  }

  // Every block of a window merges all its bins, so a short input is quicker with few blocks. This number
  // makes merging take about as long as reading.
  u32 blocks_per_window(u64 samples) const {
    constexpr double merged_bins_per_sample = 54;  // merged while one block reads one sample
    return static_cast<u32>(1 +
                            std::sqrt(merged_bins_per_sample * static_cast<double>(samples) / setup_.bins));
  }

  Setup setup_;
  DeviceLimits device_;
  Residency in_shared_;
  Residency in_packed_table_;
  Residency in_windows_;
  Residency in_global_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(SharedFixedPoint, .summary = "Counts and fixed-point fractions in native shared-memory atomics",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
