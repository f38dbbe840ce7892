// Normalizes the words of a user's file, and prints the most frequent.

#include <fmt/format.h>

#include <atomic>
#include <charconv>
#include <ostream>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/reject.hpp"
#include "datasets/formats/unicode.hpp"
#include "harness/api/parallel.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"

namespace tally::word_frequency {
namespace {

constexpr u64 entries_per_task = 1 << 14;

// Calls `make(first, last)` on all threads for the parts of [0, count), and `use` on what it returns, in
// order. Only a few parts per thread are held at a time.
template <class Make, class Use>
void in_order(u64 count, Make make, Use use) {
  const u64 batch = entries_per_task * 8 * available_threads();
  for (u64 base = 0; base < count; base += batch) {
    const u64 size = std::min(batch, count - base);
    std::vector<decltype(make(0, 0))> parts(ceil_div(size, entries_per_task));
    parallel_for(size, entries_per_task, [&](u64 first, u64 last) {
      parts[first / entries_per_task] = make(base + first, base + last);
    });
    for (const auto& part : parts) use(part);
  }
}

// The words in NFC, folded and stripped as `params` ask, or nothing if none changes. Doing this to the
// finished list is far less work than doing it to the text.
std::optional<WordList> normalized(const WordList& words, const Params& params,
                                   const std::string& file_name) {
  const bool raw = params.contains("raw");
  const bool fold = params.contains("fold-case");
  const bool strip = params.contains("strip-punctuation");
  const auto normalize = [&](std::string_view word) {
    if (fold && !raw && !datasets::is_utf8(word)) {
      datasets::reject("{} is not UTF-8, so the case of {} cannot be folded; {}", file_name, excerpt(word),
                       datasets::name_the_encoding);
    }
    std::string normal = fold ? datasets::folded(word) : raw ? std::string(word) : datasets::composed(word);
    return strip ? std::string(datasets::without_punctuation(normal)) : normal;
  };

  const std::vector<Entry>& entries = words.entries();
  std::atomic<bool> changes = false;
  parallel_for(entries.size(), entries_per_task, [&](u64 first, u64 last) {
    for (u64 i = first; i < last && !changes; ++i) {
      const std::string_view word = words.word(entries[i]);
      const bool may_change = fold || strip || !(raw || datasets::is_ascii(word));
      if (may_change && normalize(word) != word) changes = true;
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
          if (const std::string word = normalize(words.word(entries[i])); !word.empty())
            part.add(word, entries[i].count);
        }
        return part;
      },
      [&](const WordList& part) { changed.add_all(part); });
  return changed;
}

// `row(text, entry)` appends an entry's row.
template <class Row>
void print_rows(std::ostream& out, const WordList& words, const std::vector<const Entry*>& top, Row row) {
  constexpr u64 ahead = 8;  // ranked entries lie all over the list, and so do their letters
  in_order(
      top.size(),
      [&](u64 first, u64 last) {
        std::string text;
        for (u64 i = first; i < last; ++i) {
          if (i + 2 * ahead < last) {
            __builtin_prefetch(top[i + 2 * ahead]);
            __builtin_prefetch(words.word(*top[i + ahead]).data());
          }
          row(text, *top[i]);
        }
        return text;
      },
      [&](const std::string& text) { out << text; });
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
  const std::optional<WordList> changed = normalized(result, params, data.reader->name());
  const WordList& words = changed ? *changed : result;
  u64 total = 0;
  for (const Entry& entry : words.entries()) total += entry.count;
  const std::vector<const Entry*> top = most_frequent(words, top_of(params));

  if (format == Format::csv) {
    out << "word,count\n";
    print_rows(out, words, top, [&](std::string& text, const Entry& entry) {
      text.append(csv_text(words.word(entry))).append(",").append(std::to_string(entry.count)) += '\n';
    });
  } else if (format == Format::json) {
    out << fmt::format(R"({{"words": {}, "distinct": {}, "top": [)", total, words.entries().size());
    print_rows(out, words, top, [&](std::string& text, const Entry& entry) {
      text += fmt::format("{}[{}, {}]", &entry == top[0] ? "" : ", ", json_string(words.word(entry)),
                          entry.count);
    });
    out << "]}\n";
  } else {
    out << fmt::format("{} {}, {} distinct\n", total, total == 1 ? "word" : "words", words.entries().size());
    const std::size_t width = top.empty() ? 0 : std::to_string(top[0]->count).size();
    print_rows(out, words, top, [&](std::string& text, const Entry& entry) {
      text += fmt::format("{:>{}}  {}\n", entry.count, width, shortened(words.word(entry)));
    });
  }
}

}  // namespace tally::word_frequency
