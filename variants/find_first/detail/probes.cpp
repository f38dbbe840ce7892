#include "variants/find_first/detail/probes.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace tally::find_first {

// Prefers byte values that no probe has yet, then rare ones, then offsets far from the other probes, since
// neighbouring bytes are correlated. A needle with few distinct values, such as DNA, suggests a text in which
// each probe rejects little, so it uses all the probes.
Probes choose_probes(Bytes needle) {
  std::array<u32, 256> counts{};
  for (const u8 byte : needle) ++counts[byte];
  const u64 values = counts.size() - std::ranges::count(counts, 0U);
  Probes probes{.use_all = values <= 8 && needle.size() >= 2 * values};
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
