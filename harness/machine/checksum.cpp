#include "harness/api/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <vector>

#include "harness/api/parallel.hpp"

namespace tally {

u64 checksum(Span<const std::byte> bytes, u64 seed) {
  constexpr u64 piece = u64{16} << 20;
  std::vector<u64> hashes(ceil_div(bytes.size(), piece));
  parallel_for(bytes.size(), piece, [&](u64 first, u64 last) {
    hashes[first / piece] = XXH3_64bits(bytes.data() + first, last - first);
  });
  return XXH3_64bits_withSeed(hashes.data(), hashes.size() * sizeof(u64), seed);
}

}  // namespace tally
