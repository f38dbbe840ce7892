// Linear binning: a sample k + f adds 1 - f to bin k and f to bin k + 1. README.md has the contract.
#pragma once

#include <vector>

#include "harness/api/contract.hpp"

namespace tally::linear_binning {

inline constexpr u32 fewest_bins = 2;
inline constexpr u32 most_bins = 1U << 24;  // float32 holds every grid point up to here

struct Setup {
  u32 bins = 0;

  // The last grid point.
  TALLY_HOST_DEVICE float top() const { return static_cast<float>(bins - 1); }
};

struct Input {
  Span<const float> samples;
};

struct Output {
  Buffer<double> bins;
  Buffer<u64> rejected;  // one count
};

struct Result {
  std::vector<double> bins;
  u64 rejected = 0;
  std::vector<u64> near;  // in a reference: how many samples are less than 1 from each bin
};

// False for NaN, true for -0.0.
TALLY_HOST_DEVICE inline bool on_grid(float sample, float top) { return sample >= 0 && sample <= top; }

struct Contract {
  static constexpr const char* name = "linear_binning";
  using Setup = linear_binning::Setup;
  using Input = linear_binning::Input;
  using Output = linear_binning::Output;
  using Result = linear_binning::Result;

  static auto columns(Input& input) { return std::tie(input.samples); }
  static auto buffers(Output& output) { return std::tie(output.bins, output.rejected); }
  static FieldList setup_fields(const Setup& setup) { return {field("bins", setup.bins)}; }
  static FieldList input_fields(Input input) { return {field("samples", input.samples)}; }
  static FieldList output_fields(Output& output) {
    return {field("bins", output.bins), field("rejected", output.rejected)};
  }
  static Output make_output(const Setup& setup, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<double>(setup.bins), resources.buffer<u64>(1)};
  }

  // Samples are independent, so an input can be cut anywhere and the results added.
  static u64 items(Input input) { return input.samples.size(); }
  static Input slice(Input input, u64 first, u64 last) { return {input.samples.slice(first, last)}; }
  static Cut cut(const Setup&, Input window, bool /*last*/) { return {items(window), items(window)}; }
  static Result collect(const Setup&, const Output& host);
  static void store(const Result& result, Output& host);
  static bool merge(Result& whole, const Result& part, u64 base, Cut);

  static Result reference(const Setup&, Input host);
  static void alter(const Setup&, Input host, Result& want, Editor& editor);
  static Difference compare(const Result& got, const Result& want, double limit = 0);
  static double error_limit(Summing sums) { return sums == Summing::float32 ? 1e-4 : 1e-7; }
};

}  // namespace tally::linear_binning
