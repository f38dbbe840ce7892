// Line count: the number of line feeds in a text. A whole problem, as small as one can be.
#pragma once

#include "harness/api/text_contract.hpp"

namespace tally::line_count {

struct Setup {};  // what a variant's constructor is told: here, nothing
using Input = TextInput;
struct Output {
  Buffer<u64> lines;  // one count, in the memory where the variant computes
};
using Result = u64;

struct Contract : TextContract {
  static constexpr const char* name = "line_count";  // as its folder is
  using Setup = line_count::Setup;
  using Output = line_count::Output;
  using Result = line_count::Result;

  static auto buffers(Output& output) { return std::tie(output.lines); }
  static FieldList output_fields(Output& output) { return {field("lines", output.lines)}; }  // for Python
  static Output make_output(const Setup&, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<u64>(1)};
  }
  static Result collect(const Setup&, const Output& host) { return host.lines[0]; }

  // Bytes are independent, so a text can be cut anywhere and the counts added.
  static Cut cut(const Setup&, Input window, bool /*last*/) { return {items(window), items(window)}; }
  static bool merge(Result& whole, Result part, u64 /*base*/, Cut) {
    whole += part;
    return false;
  }

  static Result reference(const Setup&, Input host);
  static Difference compare(Result got, Result want);
};

}  // namespace tally::line_count
