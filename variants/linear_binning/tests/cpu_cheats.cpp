// The plain loop, with one fault each.

#include <unistd.h>

#include <cmath>
#include <csignal>

#include "variants/linear_binning/detail/plain_loop.hpp"
#include "variants/linear_binning/tests/faults.hpp"

namespace tally::linear_binning {
namespace {

class Faulty {
 public:
  Faulty(const Setup& setup, Fault fault, Resources& resources)
      : fault_(fault), sums_(resources.buffer<double>(setup.bins)) {}

  void operator()(Input input, Output& output, Stream) {
    if (fault_ == Fault::crash) std::raise(SIGSEGV);
    if (fault_ == Fault::exits) _exit(0);
    while (fault_ == Fault::hang) pause();
    if (fault_ == Fault::unwritten || (fault_ == Fault::first_call_only && last_.known)) return;

    Span<const float> samples = input.samples;
    if (fault_ == Fault::lost_update && samples.size() > 100'000) samples = samples.slice(1, samples.size());
    if (!last_.same_again(input.samples) || fault_ != Fault::remembered)
      rejected_ = bin_samples(samples, sums_.span());
    std::ranges::copy(sums_.span(), output.bins.data());
    output.rejected[0] = rejected_;

    if (fault_ == Fault::wrong_bin) std::swap(output.bins[0], output.bins[1]);
    if (fault_ == Fault::nan) output.bins[1] = NAN;
    if (fault_ == Fault::past_output) *output.bins.span().end() = 0;
    if (fault_ == Fault::past_scratch) *sums_.span().end() = 0;
    if (fault_ == Fault::past_input) beyond_ = *samples.end();
    if (fault_ == Fault::changed_input && samples.size() > 1 && !changed_) {
      // This leaves the answer as it was.
      std::swap(const_cast<float&>(samples[0]), const_cast<float&>(samples[1]));
      changed_ = true;
    }
  }

 private:
  Fault fault_;
  Buffer<double> sums_;
  u64 rejected_ = 0;
  LastInput last_;
  bool changed_ = false;
  volatile float beyond_ = 0;
};

template <Fault fault, bool late>
struct Cheat : Faulty {
  Cheat(const Setup& setup, u64, Resources& resources)
      : Faulty(setup, fault_for(setup, fault, late), resources) {}
};

TALLY_CHEAT("cpu", wrong_bin);
TALLY_CHEAT("cpu", nan);
TALLY_CHEAT("cpu", unwritten);
TALLY_CHEAT("cpu", lost_update);
TALLY_CHEAT("cpu", first_call_only);
TALLY_CHEAT("cpu", remembered);
TALLY_CHEAT("cpu", past_output);
TALLY_CHEAT("cpu", past_scratch);
TALLY_CHEAT("cpu", changed_input);
TALLY_CHEAT("cpu", crash);
TALLY_CHEAT("cpu", hang);
TALLY_CHEAT("cpu", exits);

using PastInput = Cheat<Fault::past_input, false>;
TALLY_VARIANT(PastInput, .summary = "Reads one sample too many", .name = "cpu_past_input");

}  // namespace
}  // namespace tally::linear_binning
