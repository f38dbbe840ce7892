#include "variants/find_first/contract.hpp"

#include <algorithm>
#include <limits>
#include <string>

namespace tally::find_first {
namespace {

// The first match that includes a byte of [first, last).
u64 first_match_over(const Setup& setup, Bytes text, u64 first, u64 last) {
  const u64 base = first - std::min(first, setup.needle.size() - 1);
  const u64 found = Contract::reference(setup, {text_for_starts(text, setup.needle, base, last)});
  return found == not_found ? not_found : base + found;
}

}  // namespace

// A rolling hash, and a full comparison where it agrees. No variant searches this way, and it takes
// linear time on periodic text too.
Result Contract::reference(const Setup& setup, Input host) {
  constexpr u64 factor = 0x9E3779B97F4A7C15;
  const Bytes needle = setup.needle;
  const Bytes text = host.text;
  if (text.size() < needle.size()) return not_found;
  u64 wanted = 0;
  u64 window = 0;
  u64 leaving = 1;
  for (u64 i = 0; i < needle.size(); ++i) {
    wanted = wanted * factor + needle[i];
    window = window * factor + text[i];
    leaving *= factor;
  }
  for (u64 start = 0;; ++start) {
    if (window == wanted && std::equal(needle.begin(), needle.end(), text.begin() + start)) return start;
    if (start + needle.size() == text.size()) return not_found;
    window = window * factor + (text[start + needle.size()] - leaving * text[start]);
  }
}

// Changes characters before the match, and keeps the answer, since that decides how much work a search is.
void Contract::alter(const Setup& setup, Input host, Result& want, Editor& editor) {
  for (const u64 place : Editor::places(std::min(want, host.text.size()))) {
    const std::size_t before = editor.edits().size();
    const u64 i = change_character(host.text, place, editor);
    if (i >= want || first_match_over(setup, host.text, i, i + 1) != not_found) editor.undo(before);
  }
}

// Writes the needle anywhere before the match. One time in three it is near the end, which a search that
// gives up misses first.
void Contract::plant(const Setup& setup, Input host, Result& want, Editor& editor) {
  const u64 starts = std::min(want, count_starts(host.text, setup.needle));
  if (starts == 0) return;
  const u64 start = starts - 1 - Editor::random(Editor::random(3) == 0 ? ceil_div(starts, 1024) : starts);
  editor.write({reinterpret_cast<const std::byte*>(&host.text[start]), setup.needle.size()},
               setup.needle.data());
  want = first_match_over(setup, host.text, start, start + setup.needle.size());
}

Difference Contract::compare(Result got, Result want) {
  if (got == want) return {};
  const auto words = [](u64 offset) { return offset == not_found ? "none" : std::to_string(offset); };
  return {std::numeric_limits<double>::infinity(), "the offset is " + words(got) + ", want " + words(want)};
}

}  // namespace tally::find_first
