// The verify cases: inputs that a variant must get right before it is timed.

#include "datasets/generators/random.hpp"
#include "datasets/texts.hpp"
#include "variants/byte_histogram/problem/catalogue.hpp"

namespace tally::byte_histogram {
namespace {

using Inputs = std::vector<Data>;
using datasets::Random;
using datasets::text_from;

Data noise(u64 size, u64 seed) {
  return text_from<Data>(size, [random = Random(seed)](u64 i) { return random.bits(i); });
}

// A signed char turns bytes from 0x80 up into negative indices, and padding must not be counted as 0x00.
Inputs edges() {
  return {text_from<Data>({"\x00\x7F\x80\xFF", 4}), text_from<Data>(""), text_from<Data>("\xFF"),
          text_from<Data>(byte_values, [](u64 i) { return i; }),
          text_from<Data>(3001, [](u64) { return 0; })};
}

Inputs lengths() {
  Inputs inputs;
  for (const u64 size : datasets::awkward_lengths()) inputs.push_back(noise(size, size));
  return inputs;
}

// Catches cached answers: inputs of one length at one address, which differ throughout and then in one byte.
Inputs reuse() {
  constexpr u64 size = 30'000;
  const Data one_changed =
      text_from<Data>(size, [random = Random(2)](u64 i) { return random.bits(i) + (i == size / 3 ? 1 : 0); });
  return {noise(size, 1), noise(size, 2), one_changed, noise(size, 1)};
}

// Runs and short periods, exact or nearly so. They also overflow narrow counters.
Inputs contention(u64 size) {
  return {text_from<Data>(size, [](u64) { return 0xFF; }),
          text_from<Data>(size, [](u64 i) { return i % 1021 == 1020 ? 'b' : 'a'; }),
          text_from<Data>(size, [](u64 i) { return "abcabdae"[i % 8]; }),
          text_from<Data>(size, [](u64 i) { return "aab"[i % 3]; }),
          text_from<Data>(size, [random = Random(3)](u64 i) { return 0x7F + random.below(2, i); }),
          text_from<Data>(size, [size](u64 i) { return i * byte_values / size; })};
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  constexpr u64 huge = (u64{1} << 32) + (u64{1} << 26) + 3;
  return {{"small/edges", edges, true},
          {"small/lengths", lengths, true},
          {"small/reuse", reuse, true},
          {"small/contention", [] { return contention(5003); }, true},
          {"medium/contention", [] { return contention(1'200'003); }, true},
          {"medium/noise", [] { return Inputs{noise(20'000'003, 4)}; }, true},
          // An odd count above 2^24, which float32 cannot hold.
          {"medium/one_value", [] { return Inputs{text_from<Data>((1 << 24) + 3, [](u64) { return 'e'; })}; },
           true},
          // One count passes 2^32. The other bytes depend on their position, which catches 32-bit offsets.
          {"large/one_value",
           [] { return Inputs{text_from<Data>(huge, [](u64 i) { return i % 1021 == 0 ? i >> 25 : 0xEE; })}; },
           true, true}};
}

}  // namespace tally::byte_histogram
