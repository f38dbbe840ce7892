// Counting on all threads. A word belongs to the stretch in which it starts, so none is counted twice.
#pragma once

#include <atomic>

#include "harness/api/shares.hpp"
#include "variants/word_count/contract.hpp"

namespace tally::word_count {

// `count(text, first, last)` returns the number of words that start in a stretch.
template <u64 (*count)(Bytes, u64, u64)>
class Threaded {
 public:
  Threaded(const Setup&, u64 /*capacity*/, Resources& resources) : threads_(resources.threads()) {}

  void operator()(Input input, Output& output, Stream) const {
    std::atomic<u64> words = 0;
    share_out(input.text.size(), threads_, [&](Shares& shares) {
      u64 mine = 0;
      while (const auto stretch = shares.next()) mine += count(input.text, stretch->first, stretch->last);
      words += mine;
    });
    output.words[0] = words;
  }

 private:
  int threads_;
};

}  // namespace tally::word_count
