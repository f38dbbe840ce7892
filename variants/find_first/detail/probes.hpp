// The filter of `probe_filter`: which of the needle's bytes it tests.
#pragma once

#include <array>

#include "variants/find_first/contract.hpp"

namespace tally::find_first {

struct Probes {
  static constexpr u32 usual_count = 3;

  std::array<u32, 6> offsets{};  // in the needle, the most selective first
  bool use_all = false;          // otherwise only the first `usual_count` are tested
};

// The needle is not empty.
Probes choose_probes(Bytes needle);

}  // namespace tally::find_first
