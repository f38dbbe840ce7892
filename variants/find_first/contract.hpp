// Find first: the lowest offset at which a needle occurs in a text. README.md has the contract.
#pragma once

#include "harness/api/text_contract.hpp"

namespace tally::find_first {

inline constexpr u64 longest_needle = u64{64} << 10;
inline constexpr u64 not_found = ~u64{0};

struct Setup {
  Bytes needle;  // in host memory, for as long as the variant lives
};
using Input = TextInput;
struct Output {
  Buffer<u64> offset;  // one offset, or not_found
};
using Result = u64;

// The number of offsets at which a match would fit.
TALLY_HOST_DEVICE constexpr u64 count_starts(Bytes text, Bytes needle) {
  return text.size() < needle.size() ? 0 : text.size() - needle.size() + 1;
}

// The text that holds the matches which start in [first, last).
TALLY_HOST_DEVICE constexpr Bytes text_for_starts(Bytes text, Bytes needle, u64 first, u64 last) {
  return text.slice(first, last + needle.size() - 1);
}

struct Contract : TextContract {
  static constexpr const char* name = "find_first";
  using Setup = find_first::Setup;
  using Output = find_first::Output;
  using Result = find_first::Result;

  static auto tables(const Setup& setup) { return std::tie(setup.needle); }
  static auto buffers(Output& output) { return std::tie(output.offset); }
  static FieldList setup_fields(const Setup& setup) { return {field("needle", setup.needle)}; }
  static FieldList output_fields(Output& output) { return {field("offset", output.offset)}; }
  static Output make_output(const Setup&, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<u64>(1)};
  }

  // The next piece begins at the first start that this one could not try.
  static Cut cut(const Setup& setup, Input window, bool /*last*/) {
    return {items(window), setup.needle.empty() ? items(window) : count_starts(window.text, setup.needle)};
  }
  static Result collect(const Setup&, const Output& host) { return host.offset[0]; }
  static bool merge(Result& whole, Result part, u64 base, Cut) {
    if (part != not_found) whole = base + part;
    return whole != not_found;
  }

  static Result reference(const Setup&, Input host);
  static void alter(const Setup&, Input host, Result& want, Editor& editor);
  static void plant(const Setup&, Input host, Result& want, Editor& editor);
  static Difference compare(Result got, Result want);
  static u64 counted_bytes(const Setup& setup, Input input, Result want) {
    return want == not_found ? items(input) : want + setup.needle.size();
  }
};

}  // namespace tally::find_first
