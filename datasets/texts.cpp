#include "datasets/texts.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <string>
#include <unordered_set>

#include "datasets/generators/random.hpp"
#include "datasets/real_data.hpp"

namespace tally::datasets {
namespace {

// One thread fills a page. No word of prose crosses from one page to the next.
constexpr u64 page_bytes = 64 << 10;

// Makes up distinct words in order of rank, each with a space after it.
std::vector<std::string> make_vocabulary(u32 count) {
  // A letter is listed about as often as English uses it.
  constexpr std::string_view letters =
      "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxq"
      "z";
  const Random random(0x776F7264);
  std::vector<std::string> words;
  std::unordered_set<std::string> taken;
  for (u64 draw = 0; words.size() < count;) {
    const u64 min_length = 1 + std::bit_width(words.size()) / 3;
    std::string word(min_length + random.below(min_length + 3, draw++), ' ');
    for (char& letter : word) letter = letters[random.below(letters.size(), draw++)];
    if (taken.insert(word).second) words.push_back(word + ' ');
  }
  return words;
}

RealText real_text(Storage& storage, u64 size, const std::string& name) {
  const File file = read_real_data(name);
  return {repeated_text(storage, size, file.text()), size > file.text().size()};
}

}  // namespace

Bytes prose(Storage& storage, u64 size, u32 vocabulary, u64 seed) {
  constexpr u64 words_per_line = 12;
  const std::vector<std::string> words = make_vocabulary(vocabulary);
  const double width = portable_log(vocabulary + 1.0);
  const Random random(seed);
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, page_bytes, [&](u64 first, u64 last) {
    std::string page;
    page.reserve(page_bytes);
    for (u64 n = 0;; ++n) {
      const auto rank = static_cast<u64>(portable_exp(random.unit(first + n) * width)) - 1;
      const std::string& word = words[std::min<u64>(rank, vocabulary - 1)];
      if (page.size() + word.size() > page_bytes) break;
      page += word;
      if (n % words_per_line == words_per_line - 1) page.back() = '\n';
    }
    page.resize(page_bytes, '\n');
    std::memcpy(&text[first], page.data(), last - first);
  });
  return text;
}

Bytes random_text(Storage& storage, u64 size, std::string_view alphabet, u64 seed) {
  const Random random(seed);
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, page_bytes, [&](u64 first, u64 last) {
    u64 bits = 0;
    for (u64 i = first; i < last; ++i, bits >>= 16) {
      if (i % 4 == 0) bits = random.bits(i / 4);
      const u64 draw = bits & 0xFFFF;
      text[i] = alphabet.empty() ? draw >> 8 : alphabet[draw * alphabet.size() >> 16];
    }
  });
  return text;
}

Span<u8> repeated_text(Storage& storage, u64 size, std::string_view pattern) {
  std::string period(pattern);
  while (period.size() < page_bytes) period += period;
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, period.size(),
               [&](u64 first, u64 last) { std::memcpy(&text[first], period.data(), last - first); });
  return text;
}

RealText bible(Storage& storage, u64 size) { return real_text(storage, size, "bible_kjv.txt"); }

RealText dictionary(Storage& storage, u64 size) { return real_text(storage, size, "gcide.txt.gz"); }

std::vector<u64> awkward_lengths() {
  std::vector<u64> lengths(36);
  std::iota(lengths.begin(), lengths.end(), 0);
  for (u64 full = 64; full <= 65536; full *= 2) lengths.insert(lengths.end(), {full - 1, full, full + 1});
  return lengths;
}

}  // namespace tally::datasets
