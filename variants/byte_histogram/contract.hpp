// Byte histogram: how often each of the 256 byte values occurs. README.md has the contract.
#pragma once

#include <array>

#include "harness/api/text_contract.hpp"

namespace tally::byte_histogram {

inline constexpr u32 byte_values = 256;

struct Setup {};
using Input = TextInput;
struct Output {
  Buffer<u64> counts;
};
using Result = std::array<u64, byte_values>;

struct Contract : TextContract {
  static constexpr const char* name = "byte_histogram";
  using Setup = byte_histogram::Setup;
  using Output = byte_histogram::Output;
  using Result = byte_histogram::Result;

  static auto buffers(Output& output) { return std::tie(output.counts); }
  static FieldList output_fields(Output& output) { return {field("counts", output.counts)}; }
  static Output make_output(const Setup&, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<u64>(byte_values)};
  }

  // Bytes are independent, so a text can be cut anywhere and the pieces' counts added.
  static Cut cut(const Setup&, Input window, bool /*last*/) { return {items(window), items(window)}; }
  static Result collect(const Setup&, const Output& host);
  static bool merge(Result& whole, const Result& part, u64 base, Cut);

  static Result reference(const Setup&, Input host);
  static void alter(const Setup&, Input host, Result& want, Editor& editor);
  static Difference compare(const Result& got, const Result& want);
};

}  // namespace tally::byte_histogram
