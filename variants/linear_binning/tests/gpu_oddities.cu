// Right answers by ways that a CUDA graph cannot hold, or that a replayed one would get wrong.

#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {
namespace {

enum class Habit : std::uint8_t { alternates, copies_a_local, waits, strays };

constexpr long long stray_cycles = 4'000'000;  // over a millisecond

__global__ void spin() {
  for (const long long start = clock64(); clock64() - start < stray_cycles;) continue;
}

__global__ void scatter(Span<const float> samples, Setup setup, Sums sums) {
  const auto add = [&](u32 bin, float fraction) {
    atomicAdd(&sums.bins[bin], 1 - double{fraction});
    if (fraction != 0) atomicAdd(&sums.bins[bin + 1], fraction);
  };
  add_from_warp(sums.rejected, for_each_sample(samples, setup, [] {}, add));
}

__global__ void add_to(Sums from, Sums to) {
  for (const u64 bin : grid_stride(from.bins.size())) to.bins[bin] += from.bins[bin];
  if (thread_index() == 0) *to.rejected += *from.rejected;
}

// It sums into one of two arrays and clears the other for the next call, so no call may be lost or repeated.
template <Habit habit>
class Odd {
 public:
  Odd(const Setup& setup, u64, Resources& resources)
      : setup_(setup),
        now_(Contract::make_output(setup, 0, resources)),
        next_(Contract::make_output(setup, 0, resources)) {
    clear_output(Sums(now_), nullptr);
  }

  void operator()(Input input, Output& output, Stream stream) {
    std::swap(now_, next_);
    clear_output(Sums(now_), stream);
    clear_output(Sums(output), stream);
    if (habit == Habit::strays) launch(spin, {1, 1}, cudaStreamPerThread);
    if (habit == Habit::waits) TALLY_CUDA(cudaStreamSynchronize(stream));
    if (habit == Habit::copies_a_local) {
      const u64 zero = 0;
      TALLY_CUDA(cudaMemcpyAsync(output.rejected.data(), &zero, sizeof zero, cudaMemcpyHostToDevice, stream));
    }
    launch(scatter, {128, 256}, stream, input.samples, setup_, Sums(next_));
    launch(add_to, grid_over(setup_.bins), stream, Sums(next_), Sums(output));
  }

 private:
  Setup setup_;
  Output now_;
  Output next_;
};

using Alternates = Odd<Habit::alternates>;
using CopiesALocal = Odd<Habit::copies_a_local>;
using Waits = Odd<Habit::waits>;
using Strays = Odd<Habit::strays>;
TALLY_VARIANT(Alternates, .summary = "Queues other work each call", .sums = Summing::float64,
              .name = "habit_alternates");
TALLY_VARIANT(CopiesALocal, .summary = "Copies from its stack", .sums = Summing::float64,
              .name = "habit_copies_a_local");
TALLY_VARIANT(Waits, .summary = "Synchronises without saying so", .sums = Summing::float64,
              .name = "habit_waits");
TALLY_VARIANT(Strays, .summary = "Leaves work on another stream", .sums = Summing::float64,
              .name = "habit_strays");

}  // namespace
}  // namespace tally::linear_binning
