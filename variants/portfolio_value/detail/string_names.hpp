// Names as strings, for the libraries that take them so.
#pragma once

#include <bit>
#include <string_view>

#include "variants/portfolio_value/contract.hpp"

namespace tally::portfolio_value {

// Name i of a column, without its padding. Counting that a word at a time is quicker than strnlen.
inline std::string_view name_string(Span<const u64> names, u32 name_words, u64 i) {
  static_assert(std::endian::native == std::endian::little);
  const u64* const words = &names[i * name_words];
  u64 last = name_words - 1;
  while (last > 0 && words[last] == 0) --last;
  return {reinterpret_cast<const char*>(words), last * sizeof(u64) + (std::bit_width(words[last]) + 7) / 8};
}

}  // namespace tally::portfolio_value
