// Composes, folds and strips the words of a finished list, which is far less work than doing so to the text.

#include <atomic>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/reject.hpp"
#include "datasets/formats/unicode.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"
#include "variants/word_frequency/problem/in_order.hpp"

namespace tally::word_frequency {
namespace {

struct Normalizer {
  bool raw;
  bool fold;
  bool strip;
  std::string file_name;

  bool leaves_unchanged(std::string_view word) const {
    return !fold && !strip && (raw || datasets::is_ascii(word));
  }

  std::string apply(std::string_view word) const {
    if (fold && !raw && !datasets::is_utf8(word)) {
      datasets::reject("{} is not UTF-8, so the case of {} cannot be folded; {}", file_name, excerpt(word),
                       datasets::name_the_encoding);
    }
    std::string normal = fold ? datasets::folded(word) : raw ? std::string(word) : datasets::composed(word);
    return strip ? std::string(datasets::without_punctuation(normal)) : normal;
  }
};

}  // namespace

std::optional<WordList> normalized(const WordList& words, const Params& params,
                                   const std::string& file_name) {
  const Normalizer normalizer{params.contains("raw"), params.contains("fold-case"),
                              params.contains("strip-punctuation"), file_name};
  const std::vector<Entry>& entries = words.entries();
  std::atomic<bool> changes = false;
  parallel_for(entries.size(), entries_per_task, [&](u64 first, u64 last) {
    for (u64 i = first; i < last && !changes; ++i) {
      const std::string_view word = words.word(entries[i]);
      if (!normalizer.leaves_unchanged(word) && normalizer.apply(word) != word) changes = true;
    }
  });
  if (!changes) return std::nullopt;

  WordList changed;
  changed.make_room_for(words);
  in_order(
      entries.size(),
      [&](u64 first, u64 last) {
        WordList part;
        for (u64 i = first; i < last; ++i) {
          if (const std::string word = normalizer.apply(words.word(entries[i])); !word.empty())
            part.add(word, entries[i].count);
        }
        return part;
      },
      [&](const WordList& part) { changed.add_all(part); });
  return changed;
}

}  // namespace tally::word_frequency
