// Ranks a list of words. Comparing two words would cost several cache misses, so this sorts integer keys:
// first the counts, and then each run of equal keys by its words' next seven bytes, as an MSD radix sort
// does.

#include <algorithm>

#include "harness/api/parallel.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"

namespace tally::word_frequency {
namespace {

struct Keyed {
  u64 key;
  const Entry* entry;
};

constexpr u64 key_bytes = 7;

// The bytes from `first` on, big-endian, and then how many there are, so that a prefix sorts first.
u64 key_of(std::string_view word, u64 first) {
  const std::string_view bytes = word.substr(std::min<u64>(first, word.size()), key_bytes);
  u64 key = bytes.size();
  for (u64 i = 0; i < bytes.size(); ++i) key |= u64{static_cast<u8>(bytes[i])} << (8 * (key_bytes - i));
  return key;
}

void sort_by_key(Span<Keyed> run, int threads) {
  constexpr u64 most_alone = 1 << 16;
  if (threads == 1 || run.size() <= most_alone) {
    std::ranges::sort(run, {}, &Keyed::key);
    return;
  }
  const u64 middle = run.size() / threads * (threads / 2);
  std::ranges::nth_element(run, run.begin() + middle, {}, &Keyed::key);
  std::future<void> lower = start_thread([=] { sort_by_key(run.slice(0, middle), threads / 2); });
  sort_by_key(run.slice(middle, run.size()), threads - threads / 2);
  lower.get();
}

// Sorts distinct words by their keys, and ties by their bytes from `depth` on. Only the first `top` need be
// right.
void sort_words(const WordList& words, Span<Keyed> run, u64 top, u64 depth, int threads) {
  constexpr u64 max_depth = 1024;  // bounds the recursion
  if (top < run.size() / 2) {
    std::ranges::nth_element(run, run.begin() + top - 1, {}, &Keyed::key);
    const auto can_rank = [last = run[top - 1].key](u64 key) { return key <= last; };
    run = run.slice(0, std::ranges::partition(run, can_rank, &Keyed::key).begin() - run.begin());
  }
  if (!std::ranges::is_sorted(run, {}, &Keyed::key)) sort_by_key(run, threads);
  for (u64 first = 0, last = 0; first < std::min(top, run.size()); first = last) {
    while (last < run.size() && run[last].key == run[first].key) ++last;
    const Span<Keyed> tie = run.slice(first, last);
    if (tie.size() == 1) continue;
    if (depth > max_depth) {
      std::ranges::sort(tie, {}, [&](const Keyed& word) { return words.word(*word.entry); });
      continue;
    }
    for (Keyed& word : tie) word.key = key_of(words.word(*word.entry), depth);
    sort_words(words, tie, top - first, depth + key_bytes, threads);
  }
}

}  // namespace

std::vector<const Entry*> most_frequent(const WordList& words, u64 top) {
  std::vector<Keyed> all;
  all.reserve(words.entries().size());
  for (const Entry& entry : words.entries()) all.push_back({~entry.count, &entry});
  std::vector<const Entry*> ranked(top == 0 ? all.size() : std::min<u64>(top, all.size()));
  sort_words(words, {all.data(), all.size()}, ranked.size(), 0, available_threads());
  for (u64 i = 0; i < ranked.size(); ++i) ranked[i] = all[i].entry;
  return ranked;
}

}  // namespace tally::word_frequency
