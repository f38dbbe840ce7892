// The answer for a user's file: the most frequent words, as a reader would count them if asked.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ostream>

#include "variants/word_frequency/catalogue.hpp"

namespace tally::word_frequency {
namespace {

bool is_punctuation(char c) {
  return (c >= '!' && c <= '/') || (c >= ':' && c <= '@') || (c >= '[' && c <= '`') || (c >= '{' && c <= '~');
}

// Changing the distinct words gives what changing the text would, with far less work.
WordList normalised(const WordList& words, bool fold, bool strip) {
  WordList changed;
  std::string folded;
  for (const Entry& entry : words.entries()) {
    std::string_view word = words.word(entry);
    while (strip && !word.empty() && is_punctuation(word.front())) word.remove_prefix(1);
    while (strip && !word.empty() && is_punctuation(word.back())) word.remove_suffix(1);
    if (fold) {
      folded = word;
      for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
      word = folded;
    }
    if (!word.empty()) changed.add(word, entry.count);
  }
  return changed;
}

// By count, then by bytes.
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

std::string shown(std::string_view word) {
  constexpr std::size_t longest = 200;
  if (word.size() <= longest) return printable(word);
  std::size_t end = longest;
  while (end > longest - 3 && (word[end] & 0xC0) == 0x80) --end;  // not within a character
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

void print_words(std::ostream& out, const Data&, const Result& result, const Params& params, Format format) {
  const bool fold = params.contains("fold-case");
  const bool strip = params.contains("strip-punctuation");
  const WordList changed = fold || strip ? normalised(result, fold, strip) : WordList();
  const WordList& words = fold || strip ? changed : result;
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
    out << fmt::format("{:>{}}  {}\n", entry.count, width, shown(words.word(entry)));
}

}  // namespace tally::word_frequency
