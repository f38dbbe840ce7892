// Say here what your idea is. As it stands, this is a plain and correct start:
// each thread counts the words that start at its bytes, and each block adds its sum to the output.

#include "harness/api/cuda/prepare.cuh"
#include "variants/word_count/contract.hpp"

namespace tally::word_count {
namespace {

// Your idea goes here.
__global__ void count(Bytes text, u64* words) {
  u64 mine = 0;
  for (const u64 i : grid_stride(text.size())) mine += starts_word(text, i) ? 1 : 0;
  add_from_block(words, mine);
}

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency(count, resources.tuning("block"), 0, resources.device()) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream);
    launch(count, residency.grid_for(input.text.size(), residency.threads), stream, input.text,
           output.words.data());
  }

  Residency residency;
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line", .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_count
