// Double atomics on a scratch array, with one fault each.

#include "variants/linear_binning/detail/kernels.cuh"
#include "variants/linear_binning/tests/faults.hpp"

namespace tally::linear_binning {
namespace {

// The hang ends by itself, in case nothing kills it.
constexpr u64 hang_cycles = 40'000'000'000;
constexpr u64 dawdle_cycles = 2'000'000;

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

__global__ void deliver(Sums from, Sums to) {
  for (const u64 bin : grid_stride(from.bins.size())) to.bins[bin] = from.bins[bin];
  if (thread_index() == 0) *to.rejected = *from.rejected;
}

__global__ void spoil(Fault fault, Span<const float> samples, Sums scratch, Sums output) {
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
      // Right in the end, but out of sight of the events on the stream that it was given.
      stream = other_;
      launch(spin, {1, 1}, stream, dawdle_cycles);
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
    launch(deliver, grid_over(setup_.bins), stream, scratch, Sums(output));
    if (fault_ == Fault::changed_input && (input.samples.size() < 2 || std::exchange(changed_, true))) return;
    launch(spoil, {1, 1}, stream, fault_, input.samples, scratch, Sums(output));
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

}  // namespace
}  // namespace tally::linear_binning
