#include "variants/word_frequency/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "harness/api/parallel.hpp"
#include "variants/word_count/problem/reference.hpp"

namespace tally::word_frequency {
namespace {

constexpr u64 entries_per_task = 1 << 16;

void check_layout(const Output& host) {
  const u64 letters = host.letters.size();
  u64 used = 0;
  for (const Entry& entry : host.entries.span()) {
    if (entry.offset > letters || entry.length > letters - entry.offset) {
      throw Wrong(fmt::format("an entry has {} letters from offset {}, and the list has {}", entry.length,
                              entry.offset, letters));
    }
    used += entry.length;
  }
  if (used != letters)
    throw Wrong(
        fmt::format("the list is not compact: its words have {} letters, and it holds {}", used, letters));
}

// Whether every entry of `got` is one of `want`, with its count.
bool all_match(const WordList& got, const WordList& want) {
  std::vector<std::atomic<bool>> seen(want.entries().size());
  std::atomic<bool> matching = true;
  parallel_for(got.entries().size(), entries_per_task, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; ++i) {
      const Entry& entry = got.entries()[i];
      const std::optional<u64> found = want.find(got.word(entry));
      if (!found || entry.count == 0 || want.entries()[*found].count != entry.count ||
          seen[*found].exchange(true))
        matching = false;
    }
  });
  return matching;
}

// The lists must be known to differ.
std::string first_difference(const WordList& got, const WordList& want) {
  WordList listed;
  for (const Entry& entry : got.entries()) {
    if (listed.find(got.word(entry))) return excerpt(got.word(entry)) + " is listed twice";
    listed.add(got.word(entry), entry.count);
  }
  for (const Entry& entry : want.entries()) {
    if (entry.count == 0) continue;
    const std::optional<u64> found = listed.find(want.word(entry));
    if (!found) return excerpt(want.word(entry)) + " is not listed";
    if (const u64 count = listed.entries()[*found].count; count != entry.count)
      return fmt::format("{} has the count {}, want {}", excerpt(want.word(entry)), count, entry.count);
  }
  const auto extra = std::ranges::find_if(got.entries(), [&](const Entry& entry) {
    const std::optional<u64> found = want.find(got.word(entry));
    return !found || want.entries()[*found].count == 0;
  });
  return excerpt(got.word(*extra)) + " is listed, and is not in the text";
}

}  // namespace

Result Contract::collect(const Setup&, const Output& host) {
  check_layout(host);
  return {host.entries.span(), as_chars(host.letters.span())};
}

void Contract::store(const Result& result, Output& host) {
  std::ranges::copy(result.entries(), host.entries.use(result.entries().size()).begin());
  std::ranges::copy(result.letters(), host.letters.use(result.letters().size()).begin());
}

Result Contract::reference(const Setup&, Input host) {
  WordList words;
  word_count::for_each_reference_word(
      host.text, [&](u64 first, u64 last) { words.add(as_chars(host.text.slice(first, last)), 1); });
  return words;
}

u64 Contract::digest(const Output& host) {
  check_layout(host);
  std::atomic<u64> total = 0;
  parallel_for(host.entries.size(), entries_per_task, [&](u64 first, u64 last) {
    u64 sum = 0;
    for (const Entry& entry : host.entries.span().slice(first, last)) {
      const Bytes word = host.letters.span().slice(entry.offset, entry.offset + entry.length);
      const u64 mixed = (std::hash<std::string_view>{}(as_chars(word)) + entry.count) * 0x9E3779B97F4A7C15;
      sum += (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
    }
    total += sum;
  });
  return total;
}

// Changes characters, and counts again the stretch between the ASCII spaces around each.
void Contract::alter(const Setup&, Input host, Result& want, Editor& editor) {
  const Bytes text = host.text;
  const auto parts = [&](u64 i) { return text[i] == ' ' || text[i] == '\n'; };
  const std::vector<u64> places = Editor::places(text.size());
  for (auto place = places.begin(); place != places.end();) {
    u64 first = *place;
    u64 last = std::min(first + 4, text.size());  // past the character
    while (first > 0 && !parts(first - 1)) --first;
    while (last < text.size() && !parts(last)) ++last;
    const Bytes stretch = text.slice(first, last);
    const auto count = [&](u64 times) {
      word_count::for_each_reference_word(
          stretch, [&](u64 a, u64 b) { want.add(as_chars(stretch.slice(a, b)), times); });
    };
    count(~u64{0});
    for (; place != places.end() && *place >= first && *place < last;
         ++place)  // a space stays, so that the list does not shrink
      change_character(stretch, *place - first + (parts(*place) && *place + 1 < last ? 1 : 0), editor);
    count(1);
  }
}

Difference Contract::compare(const Result& got, const Result& want) {
  WordList indexed = want.searchable() ? WordList() : want;
  indexed.make_searchable();
  const WordList& right = want.searchable() ? want : indexed;
  // alter() leaves a word that is gone with a count of 0.
  const u64 gone = std::ranges::count(right.entries(), 0, &Entry::count);
  if (got.entries().size() + gone == right.entries().size() && all_match(got, right)) return {};
  return {std::numeric_limits<double>::infinity(), first_difference(got, right)};
}

}  // namespace tally::word_frequency
