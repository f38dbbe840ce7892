#include "variants/word_count/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "variants/word_count/problem/reference.hpp"

namespace tally::word_count {

Result Contract::reference(const Setup&, Input host) {
  u64 words = 0;
  for_each_reference_word(host.text, [&](u64, u64) { ++words; });
  return words;
}

// Turns characters into spaces, and spaces into letters. What the reference miscounts at the ends of the
// bytes around one is the same before and after.
void Contract::alter(const Setup& setup, Input host, Result& want, Editor& editor) {
  const Bytes text = host.text;
  const auto continues = [&](u64 i) { return i < text.size() && (text[i] & 0xC0) == 0x80; };
  for (u64 i : Editor::places(text.size())) {
    for (int n = 0; n < 3 && i > 0 && continues(i); ++n) --i;
    const Input around{text.slice(i - std::min<u64>(i, 8), i + 12)};
    want -= reference(setup, around);
    const u8 other = text[i] <= ' ' ? 'x' : ' ';
    for (u64 n = 0; n == 0 || (n < 4 && continues(i + n)); ++n) editor.set(text[i + n], other);
    want += reference(setup, around);
  }
}

Difference Contract::compare(Result got, Result want) {
  if (got == want) return {};
  return {std::numeric_limits<double>::infinity(), fmt::format("there are {} words, want {}", got, want)};
}

}  // namespace tally::word_count
