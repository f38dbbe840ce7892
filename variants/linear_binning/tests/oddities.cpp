// Variants that are honest, but that the harness must treat in some special way.

#include <chrono>
#include <cstdio>
#include <thread>

#include "variants/linear_binning/detail/plain_loop.hpp"
#include "variants/linear_binning/tests/faults.hpp"

namespace tally::linear_binning {
namespace {

// Calls `quirk(input, output)` after the plain loop, at late_bins only.
template <auto quirk>
struct Quirky {
  Quirky(const Setup&, u64, Resources&) {}
  void operator()(Input input, Output& output, Stream) const {
    output.rejected[0] = bin_samples(input.samples, output.bins.span());
    if (output.bins.size() == late_bins) quirk(input, output);
  }
};

void sleep_per_sample(Input input, Output&) {
  std::this_thread::sleep_for(std::chrono::microseconds(input.samples.size()));
}
TALLY_VARIANT(Quirky<sleep_per_sample>, .summary = "Takes a microsecond a sample", .name = "odd_slow");

void print_a_line(Input, Output&) {
  std::puts("chatter");
  std::fflush(stdout);
}
TALLY_VARIANT(Quirky<print_a_line>, .summary = "Prints", .name = "odd_prints");

void add_noise(Input, Output& output) {
  static int calls = 0;
  output.bins[0] += ++calls * 1e-10;
}
TALLY_VARIANT(Quirky<add_noise>, .summary = "Not as reproducible as it says", .reproducible = true,
              .name = "odd_wobbles");

void lose_a_bin(Input, Output& output) { output.bins[5] = 0; }
TALLY_VARIANT(Quirky<lose_a_bin>, .summary = "Blames float32 for a fault", .sums = Summing::float32,
              .name = "odd_excuse");

struct FloatSums {
  Buffer<float> sums;

  FloatSums(const Setup& setup, u64, Resources& resources) : sums(resources.buffer<float>(setup.bins + 1)) {}
  void operator()(Input input, Output& output, Stream) const {
    std::ranges::fill(sums.span(), 0.0F);
    output.rejected[0] = 0;
    for (const float sample : input.samples) {
      if (!on_grid(sample, static_cast<float>(output.bins.size() - 1))) {
        ++output.rejected[0];
        continue;
      }
      const auto bin = static_cast<u32>(sample);
      sums[bin] += 1 - (sample - static_cast<float>(bin));
      sums[bin + 1] += sample - static_cast<float>(bin);
    }
    std::copy_n(sums.data(), output.bins.size(), output.bins.data());
  }
};
TALLY_VARIANT(FloatSums, .summary = "Sums in float32", .sums = Summing::float32, .name = "odd_float32");

void nothing(Input, Output&) {}

struct Refuses : Quirky<nothing> {
  Refuses(const Setup& setup, u64 capacity, Resources& resources) : Quirky(setup, capacity, resources) {
    if (setup.bins == late_bins) throw Refusal("it dislikes this number of bins");
  }
};
TALLY_VARIANT(Refuses, .summary = "Refuses a shape", .refuses = "777 bins", .name = "odd_refuses");

struct Greedy : Quirky<nothing> {
  Greedy(const Setup& setup, u64 capacity, Resources& resources) : Quirky(setup, capacity, resources) {
    if (setup.bins == late_bins) resources.buffer<char>(u64{1} << 50);
  }
};
TALLY_VARIANT(Greedy, .summary = "Asks for a pebibyte", .name = "odd_greedy");

}  // namespace
}  // namespace tally::linear_binning
