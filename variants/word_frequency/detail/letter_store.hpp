// An arena for copies of words. Its chunks never move, so a copy is valid until clear().
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "harness/api/resources.hpp"
#include "harness/api/text_contract.hpp"

namespace tally::word_frequency {

class LetterStore {
 public:
  explicit LetterStore(const Resources& resources) : resources_(resources) {}

  const u8* keep(Bytes word) {
    while (word.size() > room_.size()) {
      if (next_ == chunks_.size()) {
        const u64 doubled = smallest_chunk << std::min<u64>(next_, 7);
        chunks_.push_back(resources_.buffer<u8>(std::max(word.size(), doubled)));
      }
      room_ = chunks_[next_++].span();
    }
    u8* const copy = room_.data();
    std::memcpy(copy, word.data(), word.size());
    room_ = room_.slice(word.size(), room_.size());
    return copy;
  }

  // Keeps the chunks for reuse. The copies in them last until the next keep().
  void clear() {
    room_ = {};
    next_ = 0;
  }

 private:
  static constexpr u64 smallest_chunk = 64 << 10;

  Resources resources_;
  std::vector<Buffer<u8>> chunks_;
  u64 next_ = 0;
  Span<u8> room_;
};

}  // namespace tally::word_frequency
