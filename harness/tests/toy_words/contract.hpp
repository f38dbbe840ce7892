// A second problem, for tests only: how often each word occurs. It has what binning lacks, and what
// the API must carry: an output that grows and has no order, and an input that cannot be cut anywhere.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "harness/api/contract.hpp"

namespace tally::toy_words {

struct Entry {
  u64 offset;  // in Output::letters
  u64 length;
  u64 count;
};

struct Contract {
  static constexpr const char* name = "toy_words";
  struct Setup {};
  struct Input {
    Span<const char> text;
  };
  struct Output {
    Buffer<Entry> entries;
    Buffer<char> letters;
    Buffer<u64> used;  // of the entries
  };
  using Result = std::map<std::string, u64>;

  static auto columns(Input& input) { return std::tie(input.text); }
  static auto buffers(Output& output) { return std::tie(output.entries, output.letters, output.used); }
  static Output make_output(const Setup&, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<Entry>(4), resources.buffer<char>(16), resources.buffer<u64>(1)};
  }

  static u64 items(Input input) { return input.text.size(); }
  static Input slice(Input input, u64 first, u64 last) { return {input.text.slice(first, last)}; }
  static Cut cut(const Setup&, Input window, bool last);
  static Result collect(const Setup&, const Output& host);
  static bool merge(Result& whole, const Result& part, u64 base, Cut);

  static Result reference(const Setup&, Input host);
  static u64 digest(const Output& host);
  static Difference compare(const Result& got, const Result& want);
  static double error_limit(Summing) { return 0; }
};

// Counts words into a host output, which it grows. Entries come in another order on each call.
void count_words(std::string_view text, Contract::Output& host);

}  // namespace tally::toy_words
