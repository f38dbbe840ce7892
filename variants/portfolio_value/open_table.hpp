// Open addressing with linear probing: names and quotes lie side by side in one array, and a name whose slot
// is taken goes to the next. It is built in one pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "variants/portfolio_value/detail/names.hpp"

namespace tally::portfolio_value {

// Any bytes are a valid name, so an empty slot is marked by a price of NaN.
template <u32 Words>
struct OpenSlot {
  Quote quote;
  Name<Words> name;

  TALLY_HOST_DEVICE bool empty() const { return quote.price != quote.price; }
};

// `read(i)` gives slot i of `count`.
template <u32 Words, class Read>
TALLY_HOST_DEVICE Found probe(const Name<Words>& name, u32 count, const Read& read) {
  for (u32 i = scale(high_half(name.hash()), count);; i = i + 1 == count ? 0 : i + 1) {
    const OpenSlot<Words> slot = read(i);
    if (slot.empty()) return {};
    if (slot.name == name) return {slot.quote, true};
  }
}

template <u32 Words>
struct OpenTable {
  Span<const OpenSlot<Words>> slots;

  TALLY_HOST_DEVICE Found find(const Name<Words>& name) const {
    return probe(name, static_cast<u32>(slots.size()), [this](u32 i) { return slots[i]; });
  }
};

// The table is built in host memory.
template <u32 Words>
Buffer<OpenSlot<Words>> build_open_table(const Setup& setup, Resources& resources) {
  // Fewer slots make probes longer, and more make the table outgrow the caches sooner.
  constexpr u64 slots_per_name = 4;
  const auto count = static_cast<u32>(slots_per_name * setup.quotes.size() + 1);
  auto slots = resources.buffer<OpenSlot<Words>>(count, Space::host);
  std::ranges::fill(slots.span(), OpenSlot<Words>{{std::numeric_limits<double>::quiet_NaN(), 0}, {}});
  for (u64 row = 0; row < setup.quotes.size(); ++row) {
    const auto name = Name<Words>::at(setup.names, row);
    u32 i = scale(high_half(name.hash()), count);
    while (!slots[i].empty()) i = (i + 1) % count;
    slots[i] = {setup.quotes[row], name};
  }
  return slots;
}

}  // namespace tally::portfolio_value
