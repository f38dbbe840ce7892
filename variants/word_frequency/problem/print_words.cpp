// Prints the most frequent words of a user's file.

#include <fmt/format.h>

#include <charconv>
#include <ostream>

#include "datasets/formats/unicode.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"
#include "variants/word_frequency/problem/in_order.hpp"

namespace tally::word_frequency {
namespace {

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
