#include "variants/word_count/contract.hpp"

#include <fmt/format.h>

#include <limits>

#include "variants/word_count/problem/reference.hpp"

namespace tally::word_count {

Result Contract::reference(const Setup&, Input host) {
  u64 words = 0;
  for_each_reference_word(host.text, [&](u64, u64) { ++words; });
  return words;
}

Difference Contract::compare(Result got, Result want) {
  if (got == want) return {};
  return {std::numeric_limits<double>::infinity(), fmt::format("there are {} words, want {}", got, want)};
}

}  // namespace tally::word_count
