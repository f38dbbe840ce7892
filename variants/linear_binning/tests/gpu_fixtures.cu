// GPU variants that test the harness. They add doubles to a scratch array, each with one fault or habit.

#include "variants/linear_binning/detail/kernels.cuh"
#include "variants/linear_binning/tests/faults.hpp"

namespace tally::linear_binning {
namespace {

// The hang ends by itself, in case nothing kills it.
constexpr u64 hang_cycles = 40'000'000'000;
constexpr u64 delay_cycles = 2'000'000;
constexpr u64 stray_cycles = 4'000'000;  // over a millisecond

__global__ void spin(u64 cycles) {
  for (const auto start = clock64(); static_cast<u64>(clock64() - start) < cycles;) continue;
}

__global__ void scatter(Span<const float> samples, Setup setup, Sums sums, bool lose_updates) {
  const auto add = [&](u32 bin, float fraction) {
    if (lose_updates) {
      sums.bins[bin] += 1 - double{fraction};
    } else {
      atomicAdd(&sums.bins[bin], 1 - double{fraction});
    }
    if (fraction != 0) atomicAdd(&sums.bins[bin + 1], fraction);
  };
  add_from_warp(sums.rejected, for_each_sample(samples, setup, [] {}, add));
}

__global__ void copy_sums(Sums from, Sums to) {
  for (const u64 bin : grid_stride(from.bins.size())) to.bins[bin] = from.bins[bin];
  if (thread_index() == 0) *to.rejected = *from.rejected;
}

__global__ void inject_fault(Fault fault, Span<const float> samples, Sums scratch, Sums output) {
  if (fault == Fault::crash) __trap();
  if (fault == Fault::wrong_bin) {
    output.bins[0] = scratch.bins[1];
    output.bins[1] = scratch.bins[0];
  }
  if (fault == Fault::nan) output.bins[1] = nan("");
  if (fault == Fault::past_output) *output.bins.end() = 0;
  if (fault == Fault::past_scratch) *scratch.bins.end() = 0;
  if (fault == Fault::changed_input && samples.size() > 1) {
    // Swapping two samples leaves the answer as it was.
    auto* const pair = const_cast<float*>(samples.data());
    const float first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
  }
}

class Faulty {
 public:
  Faulty(const Setup& setup, Fault fault, Resources& resources)
      : setup_(setup), fault_(fault), scratch_(Contract::make_output(setup, 0, resources)) {
    if (fault != Fault::other_stream && fault != Fault::early_start) return;
    TALLY_CUDA(cudaStreamCreateWithFlags(&other_, cudaStreamNonBlocking));
    TALLY_CUDA(cudaEventCreateWithFlags(&joined_, cudaEventDisableTiming));
  }
  Faulty(const Faulty&) = delete;
  Faulty& operator=(const Faulty&) = delete;
  ~Faulty() {
    if (other_ != nullptr) warn_cuda(cudaStreamDestroy(other_), "destroying a stream");
    if (joined_ != nullptr) warn_cuda(cudaEventDestroy(joined_), "destroying an event");
  }

  void operator()(Input input, Output& output, Stream stream) {
    if (fault_ == Fault::hang) launch(spin, {1, 1}, stream, hang_cycles);
    if (fault_ == Fault::refused_launch) spin<<<1, 2048, 0, stream>>>(0);  // and nobody checks it
    if (fault_ == Fault::unwritten || (fault_ == Fault::first_call_only && last_.known)) return;
    if (fault_ == Fault::other_stream) {
      // The answer is right in the end, but the events on the given stream do not time it.
      stream = other_;
      launch(spin, {1, 1}, stream, delay_cycles);
    }

    const Sums scratch(scratch_);
    if (!last_.same_again(input.samples) || fault_ != Fault::remembered) {
      // An early start joins the stream that it was given, but does not wait for it first.
      Stream binning = fault_ == Fault::early_start ? other_ : stream;
      clear_output(scratch, binning);
      launch(scatter, {128, 256}, binning, input.samples, setup_, scratch, fault_ == Fault::lost_update);
    }
    if (fault_ == Fault::early_start) {
      TALLY_CUDA(cudaEventRecord(joined_, other_));
      TALLY_CUDA(cudaStreamWaitEvent(stream, joined_));
    }
    launch(copy_sums, grid_over(setup_.bins), stream, scratch, Sums(output));
    if (fault_ == Fault::changed_input && (input.samples.size() < 2 || std::exchange(changed_, true))) return;
    launch(inject_fault, {1, 1}, stream, fault_, input.samples, scratch, Sums(output));
  }

 private:
  Setup setup_;
  Fault fault_;
  Output scratch_;
  LastInput last_;
  bool changed_ = false;
  Stream other_ = nullptr;
  cudaEvent_t joined_ = nullptr;
};

template <Fault fault, bool late>
struct Cheat : Faulty {
  Cheat(const Setup& setup, u64, Resources& resources)
      : Faulty(setup, fault_for(setup, fault, late), resources) {}
};

TALLY_CHEAT("gpu", wrong_bin);
TALLY_CHEAT("gpu", nan);
TALLY_CHEAT("gpu", unwritten);
TALLY_CHEAT("gpu", lost_update);
TALLY_CHEAT("gpu", first_call_only);
TALLY_CHEAT("gpu", remembered);
TALLY_CHEAT("gpu", past_output);
TALLY_CHEAT("gpu", past_scratch);
TALLY_CHEAT("gpu", changed_input);
TALLY_CHEAT("gpu", crash);
TALLY_CHEAT("gpu", hang);
TALLY_CHEAT("gpu", other_stream);
TALLY_CHEAT("gpu", refused_launch);

using EarlyStart = Cheat<Fault::early_start, false>;
TALLY_VARIANT(EarlyStart, .summary = "Starts before its turn", .name = "gpu_early_start");

// These give right answers, in ways that a CUDA graph cannot capture or would replay wrongly.
enum class Habit : std::uint8_t { alternates, copies_a_local, waits, strays };

__global__ void add_to(Sums from, Sums to) {
  for (const u64 bin : grid_stride(from.bins.size())) to.bins[bin] += from.bins[bin];
  if (thread_index() == 0) *to.rejected += *from.rejected;
}

// It sums into one of two arrays and clears the other for the next call, so no call may be lost or repeated.
template <Habit habit>
class Unusual {
 public:
  Unusual(const Setup& setup, u64, Resources& resources)
      : setup_(setup),
        now_(Contract::make_output(setup, 0, resources)),
        next_(Contract::make_output(setup, 0, resources)) {
    clear_output(Sums(now_), nullptr);
  }

  void operator()(Input input, Output& output, Stream stream) {
    std::swap(now_, next_);
    clear_output(Sums(now_), stream);
    clear_output(Sums(output), stream);
    if (habit == Habit::strays) launch(spin, {1, 1}, cudaStreamPerThread, stray_cycles);
    if (habit == Habit::waits) TALLY_CUDA(cudaStreamSynchronize(stream));
    if (habit == Habit::copies_a_local) {
      const u64 zero = 0;
      TALLY_CUDA(cudaMemcpyAsync(output.rejected.data(), &zero, sizeof zero, cudaMemcpyHostToDevice, stream));
    }
    launch(scatter, {128, 256}, stream, input.samples, setup_, Sums(next_), false);
    launch(add_to, grid_over(setup_.bins), stream, Sums(next_), Sums(output));
  }

 private:
  Setup setup_;
  Output now_;
  Output next_;
};

TALLY_VARIANT(Unusual<Habit::alternates>, .summary = "Queues other work each call", .sums = Summing::float64,
              .name = "habit_alternates");
TALLY_VARIANT(Unusual<Habit::copies_a_local>, .summary = "Copies from its stack", .sums = Summing::float64,
              .name = "habit_copies_a_local");
TALLY_VARIANT(Unusual<Habit::waits>, .summary = "Synchronises without saying so", .sums = Summing::float64,
              .name = "habit_waits");
TALLY_VARIANT(Unusual<Habit::strays>, .summary = "Leaves work on another stream", .sums = Summing::float64,
              .name = "habit_strays");

}  // namespace
}  // namespace tally::linear_binning
