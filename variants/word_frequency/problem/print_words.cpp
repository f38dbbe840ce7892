// Prints the most frequent words of a user's file, after any case folding and stripping of punctuation.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ostream>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/reject.hpp"
#include "datasets/formats/unicode.hpp"
#include "harness/api/parallel.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"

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

// Normalizing the distinct words is far less work than normalizing the text. Returns nothing if none changes.
std::optional<WordList> normalized(const WordList& words, const Normalizer& normalizer) {
  constexpr u64 entries_per_task = 1 << 14;
  const std::vector<Entry>& entries = words.entries();
  std::vector<std::unique_ptr<std::string>> changes(entries.size());
  parallel_for(entries.size(), entries_per_task, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; ++i) {
      const std::string_view word = words.word(entries[i]);
      if (normalizer.leaves_unchanged(word)) continue;
      if (std::string normal = normalizer.apply(word); normal != word)
        changes[i] = std::make_unique<std::string>(std::move(normal));
    }
  });
  if (std::ranges::all_of(changes, std::logical_not{})) return std::nullopt;
  WordList changed;
  for (u64 i = 0; i < entries.size(); ++i) {
    const std::string_view word = changes[i] ? *changes[i] : words.word(entries[i]);
    if (!word.empty()) changed.add(word, entries[i].count);
  }
  return changed;
}

// Sorts by count, and then by bytes.
std::vector<Entry> most_frequent(const WordList& words, u64 top) {
  std::vector<Entry> entries = words.entries();
  const auto before = [&](const Entry& a, const Entry& b) {
    return a.count != b.count ? a.count > b.count : words.word(a) < words.word(b);
  };
  if (top != 0 && top < entries.size()) {
    std::ranges::nth_element(entries, entries.begin() + static_cast<i64>(top), before);
    entries.resize(top);
  }
  std::ranges::sort(entries, before);
  return entries;
}

std::string shortened(std::string_view word) {
  constexpr std::size_t max_bytes = 200;
  if (word.size() <= max_bytes) return printable(word);
  std::size_t end = max_bytes;
  while (end > max_bytes - 3 && datasets::is_continuation_byte(word[end])) --end;
  return fmt::format("{}... ({} bytes)", printable(word.substr(0, end)), word.size());
}

}  // namespace

u64 top_of(const Params& params) {
  const std::string* const text = text_param(params, "top");
  if (text == nullptr) return 20;
  u64 top = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), top);
  if (error != std::errc{} || end != text->data() + text->size())
    throw InputError("--top takes a whole number, or 0 for all words, not " + excerpt(*text));
  return top;
}

void print_words(std::ostream& out, const Data& data, const Result& result, const Params& params,
                 Format format) {
  const std::optional<WordList> changed =
      normalized(result, {params.contains("raw"), params.contains("fold-case"),
                          params.contains("strip-punctuation"), data.reader->name()});
  const WordList& words = changed ? *changed : result;
  u64 total = 0;
  for (const Entry& entry : words.entries()) total += entry.count;
  const std::vector<Entry> top = most_frequent(words, top_of(params));

  if (format == Format::csv) {
    out << "word,count\n";
    for (const Entry& entry : top) out << csv_text(words.word(entry)) << ',' << entry.count << '\n';
    return;
  }
  if (format == Format::json) {
    out << fmt::format(R"({{"words": {}, "distinct": {}, "top": [)", total, words.entries().size());
    for (const Entry& entry : top)
      out << (&entry == top.data() ? "[" : ", [") << json_string(words.word(entry)) << ", " << entry.count
          << ']';
    out << "]}\n";
    return;
  }
  out << fmt::format("{} {}, {} distinct\n", total, total == 1 ? "word" : "words", words.entries().size());
  const std::size_t width = top.empty() ? 0 : std::to_string(top.front().count).size();
  for (const Entry& entry : top)
    out << fmt::format("{:>{}}  {}\n", entry.count, width, shortened(words.word(entry)));
}

}  // namespace tally::word_frequency
