// Splits a text into words for the references of both word problems. It shares no code with any variant.
#pragma once

#include <array>
#include <string_view>

#include "harness/api/text_contract.hpp"

namespace tally::word_count {

inline constexpr std::array<std::string_view, 25> all_spaces = {
    " ",      "\n",     "\t",     "\r",     "\v",     "\f",     "\u0085", "\u00A0", "\u1680",
    "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008",
    "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"};

// Calls `visit(first, last)` for the bytes of each word.
template <class Visit>
void for_each_reference_word(Bytes text, Visit visit) {
  std::array<bool, 256> leads{};
  for (const std::string_view space : all_spaces) leads[static_cast<u8>(space[0])] = true;
  u64 first = 0;
  for (u64 i = 0; i < text.size(); ++i) {
    if (!leads[text[i]]) continue;
    for (const std::string_view space : all_spaces) {
      if (space[0] != static_cast<char>(text[i]) || !as_chars(text).substr(i).starts_with(space)) continue;
      if (i > first) visit(first, i);
      first = i + space.size();
      break;
    }
  }
  if (text.size() > first) visit(first, text.size());
}

}  // namespace tally::word_count
