// Word count: the number of maximal runs of characters that are not white space. README.md has the contract.
#pragma once

#include "variants/word_count/detail/white_space.hpp"

namespace tally::word_count {

struct Setup {};
using Input = TextInput;
struct Output {
  Buffer<u64> words;  // one count
};
using Result = u64;

// A text can be cut anywhere if the pieces overlap by this many bytes. Every word start is then seen with all
// its context in one of them. What they count wrongly or twice equals the number of words in the overlap,
// taken as a text of its own, which words_shared() returns.
inline constexpr u64 shared_bytes = bytes_before + bytes_after;

TALLY_HOST_DEVICE constexpr u64 words_shared(Bytes piece) {
  const Bytes shared = piece.slice(piece.size() - shared_bytes, piece.size());
  u64 words = 0;
  for (u64 i = 0; i < shared_bytes; ++i) words += starts_word(shared, i) ? 1 : 0;
  return words;
}

struct Contract : TextContract {
  static constexpr const char* name = "word_count";
  using Setup = word_count::Setup;
  using Output = word_count::Output;
  using Result = word_count::Result;

  static auto buffers(Output& output) { return std::tie(output.words); }
  static FieldList output_fields(Output& output) { return {field("words", output.words)}; }
  static Output make_output(const Setup&, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<u64>(1)};
  }

  // The note is the overlap's words, which merge() subtracts. So a word may be longer than a window.
  static Cut cut(const Setup&, Input window, bool last) {
    const u64 size = items(window);
    if (last) return {size, size};
    return size <= shared_bytes ? Cut{} : Cut{size, size - shared_bytes, words_shared(window.text)};
  }
  static Result collect(const Setup&, const Output& host) { return host.words[0]; }
  static bool merge(Result& whole, Result part, u64 /*base*/, Cut cut) {
    whole += part - cut.note;
    return false;
  }

  static Result reference(const Setup&, Input host);
  static void alter(const Setup&, Input host, Result& want, Editor& editor);
  static Difference compare(Result got, Result want);
};

}  // namespace tally::word_count
