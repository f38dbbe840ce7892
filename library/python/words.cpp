// The module's word frequencies: the library's list, respelled, merged and ranked in place.

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "calls.hpp"

namespace tallybench::python {
namespace {

// Arrays for the library's list. Their first size suits most vocabularies, and costs nothing until written.
struct Room {
  ListSize size{1 << 23, 1 << 28};
  std::unique_ptr<Word[]> words = std::make_unique_for_overwrite<Word[]>(size.words);
  std::unique_ptr<char[]> letters = std::make_unique_for_overwrite<char[]>(size.letters);
};

bool is_ascii(std::string_view text) {
  return (std::accumulate(text.begin(), text.end(), char{}, std::bit_or<char>()) & 0x80) == 0;
}

bool is_ascii_punctuation(char c) {
  return (c >= '!' && c <= '/') || (c >= ':' && c <= '@') || (c >= '[' && c <= '`') || (c >= '{' && c <= '~');
}

class List {
 public:
  List(std::span<Word> words, std::span<char> letters) : words_(words), letters_(letters) {}

  std::string_view spelling(const Word& word) const { return {letters_.data() + word.offset, word.length}; }

  void fold_ascii() {
    for (char& letter : letters_)
      letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter);
  }

  // `respell` takes the words that are not ASCII, each followed by a space, and returns them in the same
  // form. This returns whether any has changed.
  bool respell_non_ascii(const nb::callable& respell) {
    if (is_ascii({letters_.data(), letters_.size()})) return false;
    std::vector<Word*> non_ascii;
    std::string joined;
    for (Word& word : words_) {
      if (!is_ascii(spelling(word))) joined.append(spelling(*non_ascii.emplace_back(&word))) += ' ';
    }
    const nb::bytes result(respell(nb::bytes(joined.data(), joined.size())));
    const std::string_view respelled(result.c_str(), result.size());
    if (respelled == joined) return false;
    size_t at = letters_.size();
    letters_ = more_letters_.assign(letters_.data(), at).append(respelled);
    for (Word* const word : non_ascii) {
      word->offset = at;
      word->length = more_letters_.find(' ', at) - at;
      at += word->length + 1;
    }
    return true;
  }

  void strip_ascii() {
    for (Word& word : words_) {
      while (word.length != 0 && is_ascii_punctuation(spelling(word).back())) --word.length;
      for (; word.length != 0 && is_ascii_punctuation(spelling(word).front()); --word.length) ++word.offset;
    }
  }

  // Adds up equal words by linear probing, and drops the empty ones.
  void merge() {
    std::vector<Word*> slots(std::bit_ceil(2 * words_.size()));
    size_t kept = 0;
    for (const Word word : words_) {
      if (word.length == 0) continue;
      size_t at = std::hash<std::string_view>()(spelling(word));
      while (slots[at &= slots.size() - 1] != nullptr && spelling(*slots[at]) != spelling(word)) ++at;
      if (slots[at] != nullptr) {
        slots[at]->count += word.count;
      } else {
        slots[at] = &(words_[kept++] = word);
      }
    }
    words_ = words_.first(kept);
  }

  std::span<const Word> most_frequent(size_t top) {
    const auto before = [&](const Word& a, const Word& b) {
      return a.count != b.count ? a.count > b.count : spelling(a) < spelling(b);
    };
    const std::span<Word> first = words_.first(std::min(top, words_.size()));
    top < words_.size() / 16 ? std::partial_sort(words_.begin(), first.end(), words_.end(), before)
                             : std::sort(words_.begin(), words_.end(), before);
    return first;
  }

 private:
  std::span<Word> words_;
  std::span<char> letters_;
  std::string more_letters_;
};

ListSize list_words(std::uintptr_t stream, nb::handle allocate, const In& text, Room& room) {
  ListSize size = {};
  try {
    call(stream, allocate, text, tallybench_word_frequency, text.data(), text.size(), room.words.get(),
         room.size.words, room.letters.get(), room.size.letters, &size);
  } catch (const Error& error) {
    if (error.status() != TALLYBENCH_TOO_SMALL) throw;
    return list_words(stream, allocate, text, room = Room{size});
  }
  return size;
}

nb::list word_frequency(std::uintptr_t stream, nb::handle allocate, const In& text, size_t top,
                        bool fold_case, bool strip_punctuation, const nb::callable& respell) {
  // A short list leaves its room for the next call, since fresh pages cost more than the counting.
  static std::optional<Room> spare;  // the GIL guards it
  Room room = spare ? *std::exchange(spare, std::nullopt) : Room{};
  const ListSize size = list_words(stream, allocate, text, room);
  List list({room.words.get(), size.words}, {room.letters.get(), size.letters});
  const bool respelled = list.respell_non_ascii(respell);
  const std::span<const Word> first = [&] {
    const nb::gil_scoped_release released;
    if (fold_case) list.fold_ascii();
    if (strip_punctuation) list.strip_ascii();
    if (respelled || fold_case || strip_punctuation) list.merge();
    return list.most_frequent(top);
  }();
  nb::list ranked;
  for (const Word& word : first)
    ranked.append(nb::make_tuple(nb::bytes(list.spelling(word).data(), word.length), word.count));
  if (size.words < 1 << 20 && size.letters < 1 << 24) spare = std::move(room);
  return ranked;
}

}  // namespace

void define_words(nb::module_& module) {
  constexpr auto any = nb::arg().none();
  module.def("word_frequency", word_frequency, any, any, any, any, any, any, any);
}

}  // namespace tallybench::python
