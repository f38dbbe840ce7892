#include "variants/byte_histogram/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>

namespace tally::byte_histogram {

Result Contract::collect(const Setup&, const Output& host) {
  Result result{};
  std::ranges::copy(host.counts.span().slice(0, byte_values), result.begin());
  return result;
}

bool Contract::merge(Result& whole, const Result& part, u64 /*base*/, Cut) {
  std::ranges::transform(whole, part, whole.begin(), std::plus{});
  return false;
}

Result Contract::reference(const Setup&, Input host) {
  Result counts{};
  for (const u8 byte : host.text) ++counts[byte];
  return counts;
}

void Contract::alter(const Setup&, Input host, Result& want, Editor& editor) {
  for (const u64 i : Editor::places(host.text.size())) {
    --want[host.text[i]];
    editor.set<u8>(host.text[i], host.text[i] ^ (1 + Editor::random(31)));
    ++want[host.text[i]];
  }
}

Difference Contract::compare(const Result& got, const Result& want) {
  const auto [ours, theirs] = std::ranges::mismatch(got, want);
  if (ours == got.end()) return {};
  return {std::numeric_limits<double>::infinity(),
          fmt::format("the count of byte 0x{:02X} is {}, want {}", ours - got.begin(), *ours, *theirs)};
}

}  // namespace tally::byte_histogram
