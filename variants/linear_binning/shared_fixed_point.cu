// Integers instead of floats. A block keeps a count and a fixed-point sum of fractions for each bin
// in shared memory, where only 32-bit integer atomics are native, and merges them into the output
// once. Integer sums are exact in any order, so every run gives the same bits.
//
// A grid too long for shared memory is cut into windows, and each window's blocks read all the
// samples, most of them from L2. Past a few windows, atomics on the output itself are quicker.

#include "variants/linear_binning/fixed_point.hpp"
#include "variants/linear_binning/kernels.cuh"
#include "variants/linear_binning/shared_table.cuh"

namespace tally::linear_binning {
namespace {

constexpr u32 block_threads = 1024;  // one block fills a multiprocessor, so few tables are merged
constexpr u32 most_windows = 12;
constexpr u64 most_per_launch = u64{1} << 31;  // so that no 32-bit count can overflow
constexpr u32 warp_samples = 4 * warp_lanes;

// Adds fixed-point weights to the output. Below 2^29 samples every sum fits a double's 53 bits, so
// double atomics are exact. Past that the output holds integers until to_doubles() has run.
struct Total {
  Sums sums;
  bool as_integers;

  __device__ void add(u32 bin, u64 weight) const {
    if (weight == 0) return;  // which is all that ever comes for the bin above the top
    if (as_integers) {
      atomic_add(reinterpret_cast<u64*>(&sums.bins[bin]), weight);
    } else {
      atomicAdd(&sums.bins[bin], from_fixed(weight));
    }
  }
};
constexpr u64 exact_in_double = u64{1} << (53 - fraction_bits);

__global__ void to_doubles(Span<double> bins) {
  for (const u64 bin : grid_stride(bins.size())) bins[bin] = from_fixed(__double_as_longlong(bins[bin]));
}

struct Located {
  u32 bin;
  u32 fraction;
};

// Adding 2^23 and rounding down leaves the floor in the low bits, which spares two slow
// conversions. It holds below 2^23, which is far more bins than windows can cover.
__device__ Located locate_low(float sample) {
  const float shifted = __fadd_rd(sample, 0x1p23F);
  return {__float_as_uint(shifted) - __float_as_uint(0x1p23F),
          __float2uint_rn((sample - (shifted - 0x1p23F)) * fixed_one)};
}

// Whether the warp's samples are all on the grid. It also says no for -0.0, which is merely slower.
__device__ bool all_on_grid(float4 v, float top) {
  const u32 highest =
      max(max(__float_as_uint(v.x), __float_as_uint(v.y)), max(__float_as_uint(v.z), __float_as_uint(v.w)));
  return __all_sync(all_lanes, highest <= __float_as_uint(top)) != 0;
}

// Whether they share one bin, as sorted or repeated values do. Then one lane adds for all.
__device__ bool all_in_one_bin(const Located (&at)[4]) {
  const u32 first = __shfl_sync(all_lanes, at[0].bin, 0);
  const u32 differences =
      (at[0].bin ^ first) | (at[1].bin ^ first) | (at[2].bin ^ first) | (at[3].bin ^ first);
  return __all_sync(all_lanes, differences == 0) != 0;
}

__device__ u32 sum_of_fractions(const Located (&at)[4]) {
  return warp_sum(at[0].fraction + at[1].fraction + at[2].fraction + at[3].fraction);  // below 2^31
}

template <bool Windowed>
__global__ void __launch_bounds__(block_threads)
    bin_in_shared(Span<const float> samples, Setup setup, Layout layout, u32 windows, u32* tickets,
                  Total total) {
  const SharedTable table(layout);
  const float top = setup.top();
  const u32 window = Windowed ? blockIdx.x % windows : 0;
  const u32 window_start = window * layout.window_bins;
  const auto in_window = [&](u32 bin) { return !Windowed || bin - window_start < layout.window_bins; };
  const auto add = [&](u32 bin, u32 count, u32 fractions) {
    if (in_window(bin) && table.add(bin - window_start, count, fractions)) table.carry(bin - window_start);
  };
  u32 rejected = 0;

  const auto prepare = [&] {
    clear_shared_memory(layout.bytes());
    __syncthreads();
  };
  const auto one = [&](float sample) {
    if (on_grid(sample, top)) {
      const Located at = locate_low(sample);
      add(at.bin, 1, at.fraction);
    } else {
      ++rejected;
    }
  };
  const auto four = [&](float4 v) {
    if (!all_on_grid(v, top)) return for_each_of(v, one);
    const Located at[4] = {locate_low(v.x), locate_low(v.y), locate_low(v.z), locate_low(v.w)};
    if (all_in_one_bin(at)) {
      const u32 fractions = sum_of_fractions(at);
      if (lane_index() == 0) add(at[0].bin, warp_samples, fractions);
      return;
    }
    // All the atomics go out before any result is looked at.
    bool wrapped[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      wrapped[i] = in_window(at[i].bin) && table.add(at[i].bin - window_start, 1, at[i].fraction);
    }
    if (!(wrapped[0] || wrapped[1] || wrapped[2] || wrapped[3])) return;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (wrapped[i]) table.carry(at[i].bin - window_start);
    }
  };
  if constexpr (Windowed) {
    read_array<float4>(samples, InTurn{{blockIdx.x / windows, gridDim.x / windows}}, prepare, four, one);
  } else {
    read_array<float4>(samples, ByTicket(whole_grid(), tickets), prepare, four, one);
  }
  __syncthreads();

  // Blocks start their merges at different bins, so that they do not queue on the same ones.
  wait_for_previous_kernel();  // which clears the output
  const u32 entries = layout.window_bins + 1;
  const u32 start = blockIdx.x * (entries / warp_lanes) / gridDim.x * warp_lanes;
  for (const u32 step : block_stride(entries)) {
    const u32 bin = step < entries - start ? start + step : entries - 1 - step;
    total.add(window_start + bin, table.weight(bin));
  }
  if (window == 0) add_from_warp(total.sums.rejected, rejected);
}

__global__ void __launch_bounds__(block_threads)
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
        windows_(static_cast<u32>(ceil_div(setup.bins, device_.shared_bytes / (2 * sizeof(u32)) - 2))),
        kernel_(windows_ == 1 ? bin_in_shared<false> : bin_in_shared<true>),
        residency_(fits_windows() ? Residency(kernel_, block_threads, 0, device_)
                                  : Residency(bin_in_output, block_threads, 0, device_)),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 count = input.samples.size();
    const Total total{Sums(output), count >= exact_in_double};
    clear_output(total.sums, stream, tickets_.span());
    add(input.samples.slice(0, most_per_launch), total, residency_.can_overlap, stream);
    for (u64 first = most_per_launch; first < count; first += most_per_launch) {
      TALLY_CUDA(cudaMemsetAsync(tickets_.data(), 0, tickets_.bytes().size(), stream));
      add(input.samples.slice(first, first + most_per_launch), total, false, stream);
    }
    if (total.as_integers) launch(to_doubles, grid_over(setup_.bins), stream, total.sums.bins);
  }

 private:
  bool fits_windows() const { return windows_ <= std::min(most_windows, device_.multiprocessors); }

  void add(Span<const float> samples, Total total, bool overlap, Stream stream) const {
    Grid grid = residency_.grid_for(samples.size(), samples_per_step(residency_));
    grid.overlap = overlap;
    if (!fits_windows()) return launch(bin_in_output, grid, stream, samples, setup_, total);
    const u32 readers = std::min(grid.blocks.x, device_.multiprocessors / windows_);
    const Layout layout = layout_for(samples.size() / readers);
    grid.blocks.x = readers * windows_;
    grid.shared_bytes = layout.bytes();
    launch(kernel_, grid, stream, samples, setup_, layout, windows_, tickets_.data(), total);
  }

  // Copies must be cleared and merged, and take room from L1, so only long runs get them.
  Layout layout_for(u64 block_samples) const {
    constexpr u64 samples_per_word = 16;
    const u64 most_bytes = std::min<u64>(device_.shared_bytes, 96 << 10);
    Layout layout{static_cast<u32>(ceil_div(setup_.bins, windows_)), 0};
    while (1U << layout.copy_bits < warp_lanes && 2 * u64{layout.bytes()} <= most_bytes &&
           2 * u64{layout.words()} * samples_per_word <= block_samples) {
      ++layout.copy_bits;
    }
    return layout;
  }

  Setup setup_;
  DeviceLimits device_;
  u32 windows_;
  decltype(&bin_in_shared<false>) kernel_;
  Residency residency_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(SharedFixedPoint, .summary = "Counts and fixed-point fractions in native shared-memory atomics",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
