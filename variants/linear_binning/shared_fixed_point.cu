// Integers instead of floats. A block keeps a count and a fixed-point sum of fractions for each bin
// in shared memory, where only 32-bit integer atomics are native, and merges them into the output
// once. Integer sums are exact in any order, so every run gives the same bits.
//
// A grid too long for that gets a denser table (see weight_table.cuh), cut into windows if need be. Each
// window's blocks read all the samples, most of them from L2. Past a few windows, atomics on the output
// itself are quicker.

#include <cmath>

#include "variants/linear_binning/detail/shared_table.cuh"
#include "variants/linear_binning/detail/weight_table.cuh"

namespace tally::linear_binning {
namespace {

constexpr u32 most_windows = 8;
constexpr u64 most_per_launch = u64{1} << 31;  // so that no 32-bit count can overflow

__global__ void to_doubles(Span<double> bins) {
  for (const u64 bin : grid_stride(bins.size())) bins[bin] = from_fixed(__double_as_longlong(bins[bin]));
}

__global__ void __launch_bounds__(long_block)
    bin_in_shared(Span<const float> samples, Setup setup, Layout layout, u32* tickets, Total total) {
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
  // All the atomics go out before any result is looked at.
  const auto four = [&](const Located(&at)[4]) {
    bool wrapped[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) wrapped[i] = table.add(at[i].bin, 1, at[i].fraction);
    if (!(wrapped[0] || wrapped[1] || wrapped[2] || wrapped[3])) return;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (wrapped[i]) table.carry(at[i].bin);
    }
  };
  const u32 rejected = read_located(samples, setup.top(), ByTicket(whole_grid(), tickets), prepare, run, four,
                                    [&](Located at) { add(at.bin, 1, at.fraction); });
  __syncthreads();
  wait_for_previous_kernel();  // which clears the output
  total.merge(0, setup.bins, [&](u32 bin) { return table.weight(bin); });
  add_from_warp(total.sums.rejected, rejected);
}

// A warp's latest samples, while they all fall in one bin. In the table they would send a carry to one
// address for every 256 samples, which is more than it can take.
struct Run {
  u32 bin = 0;
  u32 count = 0;
  u64 fractions = 0;

  __device__ void end(Total total) const {
    total.add(bin, fixed_weight(count, fractions, 0));
    total.add(bin + 1, fractions);
  }
};

template <bool Windowed>
__global__ void __launch_bounds__(long_block)
    bin_in_weights(Span<const float> samples, Setup setup, u32 windows, u32 window_words, Total total) {
  const u32 window = Windowed ? blockIdx.x % windows : 0;
  const WeightTable<Windowed> table(window * window_words, window_words, total);
  const auto prepare = [&] {
    clear_shared_memory((window_words + table.spare_words) * sizeof(u32));
    __syncthreads();
    wait_for_previous_kernel();  // which clears the output
  };
  Run latest;
  const auto run = [&](u32 bin, u32 fractions) {
    if (window != 0 || lane_index() != 0) return;
    if (bin != latest.bin) {
      latest.end(total);
      latest = {bin};
    }
    latest.count += warp_samples;
    latest.fractions += fractions;
  };
  const auto weight_of = [](Located at, u32 side) {
    return side == 0 ? fixed_one - at.fraction : at.fraction;
  };
  const auto four = [&](const Located(&at)[4]) {
    u32 old[8];
    bool wrapped = false;
#pragma unroll
    for (u32 i = 0; i < 8; ++i) old[i] = table.add(at[i / 2].bin + i % 2, weight_of(at[i / 2], i % 2));
#pragma unroll
    for (u32 i = 0; i < 8; ++i)
      wrapped |= table.wrapped(at[i / 2].bin + i % 2, weight_of(at[i / 2], i % 2), old[i]);
    if (!wrapped) return;
#pragma unroll
    for (u32 i = 0; i < 8; ++i) table.settle(at[i / 2].bin + i % 2, weight_of(at[i / 2], i % 2), old[i]);
  };
  const auto one = [&](Located at) {
#pragma unroll
    for (u32 side = 0; side < 2; ++side)
      table.settle(at.bin + side, weight_of(at, side), table.add(at.bin + side, weight_of(at, side)));
  };
  const InTurn schedule{{blockIdx.x / windows, gridDim.x / windows}};
  const u32 rejected = read_located(samples, setup.top(), schedule, prepare, run, four, one);
  latest.end(total);
  __syncthreads();
  table.merge();
  if (window == 0) add_from_warp(total.sums.rejected, rejected);
}

__global__ void __launch_bounds__(long_block)
    bin_in_output(Span<const float> samples, Setup setup, Total total) {
  const float top = setup.top();
  u32 rejected = 0;
  // A rejected sample gets no weight on either side.
  const auto locate = [&](float sample) -> Located {
    if (on_grid(sample, top)) {
      return {static_cast<u32>(sample), __float2uint_rn((sample - truncf(sample)) * fixed_one)};
    }
    ++rejected;
    return {setup.bins, 0};
  };
  const auto add_both = [&](Located at, u32 count) {
    if (at.bin == setup.bins) return;
    total.add(at.bin, fixed_weight(count, at.fraction, 0));
    total.add(at.bin + 1, at.fraction);
  };
  const auto four = [&](float4 v) {
    const Located at[4] = {locate(v.x), locate(v.y), locate(v.z), locate(v.w)};
    if (all_in_one_bin(at)) {
      const u32 fractions = sum_of_fractions(at);
      if (lane_index() == 0) add_both({at[0].bin, fractions}, warp_samples);
      return;
    }
    // Neighbouring lanes add a sample's two weights in one instruction: mostly one sector in L2.
    const u32 upper = lane_index() % 2;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const int owner = static_cast<int>(lane_index() - upper) + i % 2;
      const u32 bin = __shfl_sync(all_lanes, at[i / 2].bin, owner);
      const u32 fraction = __shfl_sync(all_lanes, at[i / 2].fraction, owner);
      if (bin != setup.bins) total.add(bin + upper, upper != 0 ? fraction : fixed_one - fraction);
    }
  };
  read_array<float4>(
      samples, InTurn{whole_grid()}, [] { wait_for_previous_kernel(); }, four,
      [&](float sample) { add_both(locate(sample), 1); });
  add_from_warp(total.sums.rejected, rejected);
}

class SharedFixedPoint {
 public:
  SharedFixedPoint(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup),
        device_(resources.device()),
        in_shared_(bin_in_shared, long_block, 0, device_),
        in_weights_(bin_in_weights<false>, long_block, 0, device_),
        in_windows_(bin_in_weights<true>, long_block, 0, device_),
        in_output_(bin_in_output, long_block, 0, device_),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 count = input.samples.size();
    const Total total{Sums(output), count >= Total::exact_in_double};
    clear_output(total.sums, stream, tickets_.span());
    add(input.samples.slice(0, most_per_launch), total, in_shared_.can_overlap, stream);
    for (u64 first = most_per_launch; first < count; first += most_per_launch) {
      TALLY_CUDA(cudaMemsetAsync(tickets_.data(), 0, tickets_.bytes().size(), stream));
      add(input.samples.slice(first, first + most_per_launch), total, false, stream);
    }
    if (total.as_integers) launch(to_doubles, grid_over(setup_.bins), stream, total.sums.bins);
  }

 private:
  void add(Span<const float> samples, Total total, bool overlap, Stream stream) const {
    const auto grid_of = [&](const Residency& residency, u32 most_blocks) {
      Grid grid = residency.grid_for(samples.size(), samples_per_step(residency));
      grid.blocks.x = std::min(grid.blocks.x, most_blocks);
      grid.overlap = overlap;
      return grid;
    };
    if (Layout{setup_.bins, 0}.bytes() <= device_.shared_bytes) {
      Grid grid = grid_of(in_shared_, device_.multiprocessors);
      const Layout layout = layout_for(samples.size() / grid.blocks.x);
      grid.shared_bytes = layout.bytes();
      return launch(bin_in_shared, grid, stream, samples, setup_, layout, tickets_.data(), total);
    }
    const u32 words = WeightTable<true>::words_for(setup_.bins);
    constexpr u32 spare = WeightTable<true>::spare_words;
    const auto least_windows =
        static_cast<u32>(ceil_div(words, device_.shared_bytes / sizeof(uint4) * 4 - spare));
    const u32 most = std::min(most_windows, device_.multiprocessors);
    if (least_windows > most)
      return launch(bin_in_output, grid_of(in_output_, in_output_.blocks), stream, samples, setup_, total);
    const u32 readers = readers_for(samples.size());
    const u32 windows = std::clamp(device_.multiprocessors / readers, least_windows, most);
    const auto window_words = static_cast<u32>(round_up(ceil_div(words, windows), 4));
    Grid grid = grid_of(windows == 1 ? in_weights_ : in_windows_,
                        std::min(readers, device_.multiprocessors / windows));
    grid.blocks.x *= windows;
    grid.shared_bytes = (window_words + spare) * sizeof(u32);
    launch(windows == 1 ? bin_in_weights<false> : bin_in_weights<true>, grid, stream, samples, setup_,
           windows, window_words, total);
  }

  // Copies must be cleared and merged, and take room from L1, so only long runs get them.
  Layout layout_for(u64 block_samples) const {
    constexpr u64 samples_per_word = 16;
    const u64 most_bytes = std::min<u64>(device_.shared_bytes, 96 << 10);
    Layout layout{setup_.bins, 0};
    while (1U << layout.copy_bits < warp_lanes && 2 * u64{layout.bytes()} <= most_bytes &&
           2 * u64{layout.words()} * samples_per_word <= block_samples) {
      ++layout.copy_bits;
    }
    return layout;
  }

  // Every block of a window merges all its bins, so a short input is better off with few. This many make
  // the merges take about as long as the reading.
  u32 readers_for(u64 samples) const {
    constexpr double bins_a_sample = 54;  // that the device merges while one block reads a sample
    return static_cast<u32>(1 + std::sqrt(bins_a_sample * static_cast<double>(samples) / setup_.bins));
  }

  Setup setup_;
  DeviceLimits device_;
  Residency in_shared_;
  Residency in_weights_;
  Residency in_windows_;
  Residency in_output_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(SharedFixedPoint, .summary = "Counts and fixed-point fractions in native shared-memory atomics",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
