// Say here what your idea is. As it stands, this is a plain and correct start:
// one loop counts the bytes that start a word.

#include "variants/word_count/contract.hpp"

namespace tally::word_count {
namespace {

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup&, u64 /*capacity*/, Resources&) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(Input input, Output& output, Stream) const {
    u64 words = 0;
    for (u64 i = 0; i < input.text.size(); ++i) words += starts_word(input.text, i) ? 1 : 0;
    output.words[0] = words;
  }
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line");

}  // namespace
}  // namespace tally::word_count
