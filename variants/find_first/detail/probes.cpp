#include "variants/find_first/detail/probes.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace tally::find_first {

// Values not yet taken come first, then rare ones, then those far from the others, since neighbouring
// bytes tend to come together. A needle of few values, such as DNA, comes from a text in which each
// probe says little, and uses them all.
Probes choose_probes(Bytes needle) {
  std::array<u32, 256> counts{};
  for (const u8 byte : needle) ++counts[byte];
  const u64 values = counts.size() - std::ranges::count(counts, 0U);
  Probes probes{.all = values <= 8 && needle.size() >= 2 * values};
  for (u64 chosen = 0; chosen < probes.offsets.size(); ++chosen) {
    const auto rank = [&](u32 offset) {
      int taken = 0;
      i64 distance = longest_needle;
      for (const u32 probe : Span<const u32>(probes.offsets.data(), chosen)) {
        taken += needle[probe] == needle[offset] ? 1 : 0;
        distance = std::min(distance, std::abs(i64{probe} - offset));
      }
      return std::tuple(distance == 0, taken, counts[needle[offset]], -distance);
    };
    u32& best = probes.offsets[chosen];
    for (u32 offset = 1; offset < needle.size(); ++offset) best = rank(offset) < rank(best) ? offset : best;
  }
  return probes;
}

}  // namespace tally::find_first
