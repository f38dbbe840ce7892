#include "variants/find_first/detail/grams.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>
#include <vector>

namespace tally::find_first {

// The text is unknown, so the needle serves as a sample of it. For each phase this picks the gram that recurs
// least in the needle, and breaks ties by the rarest bytes. If the needle is periodic except in one place,
// it picks the grams that cover that place.
Grams choose_grams(Bytes needle) {
  Grams grams;
  grams.width = needle.size() >= 31 ? 16 : needle.size() >= 15 ? 8 : needle.size() >= 7 ? 4 : 1;
  const u32 bytes = grams.width > 1 ? grams.width : std::min<u64>(needle.size(), sizeof(u32));
  grams.multiplier = grams.width > 1 ? 1 : 1U << 8 * (sizeof(u32) - bytes);

  std::array<u32, 256> byte_counts{};
  for (const u8 byte : needle) ++byte_counts[byte];
  std::vector<u32> fingerprints(needle.size() - bytes + 1);
  std::unordered_map<u32, u32> fingerprint_counts;
  for (u64 offset = 0; offset < fingerprints.size(); ++offset) {
    std::array<u32, 4> words{};
    std::memcpy(words.data(), &needle[offset], bytes);
    fingerprints[offset] = fingerprint_of(words.data(), ceil_div(bytes, sizeof(u32))) * grams.multiplier;
    ++fingerprint_counts[fingerprints[offset]];
  }
  const auto rank = [&](u64 offset) {
    u64 commonness = 0;
    for (const u8 byte : needle.slice(offset, offset + bytes)) commonness += byte_counts[byte];
    return std::pair(fingerprint_counts[fingerprints[offset]], commonness);
  };

  for (u32 phase = 0; phase < grams.width; ++phase) {
    u64 best = phase;
    for (u64 offset = phase; offset < fingerprints.size(); offset += grams.width)
      best = rank(offset) < rank(best) ? offset : best;
    for (u32 test = phase; test < gram_tests; test += grams.width) {
      // At a width of 1, a test's four bytes end at the test's own byte.
      const int place = grams.width > 1 ? static_cast<int>(test - phase) : static_cast<int>(test) - 3;
      grams.fingerprints[test] = fingerprints[best];
      grams.starts[test] = place - static_cast<int>(best);
    }
  }
  return grams;
}

}  // namespace tally::find_first
