// The verify cases: inputs that a variant must get right before it is timed.

#include <string>

#include "datasets/generators/random.hpp"
#include "datasets/texts.hpp"
#include "variants/word_count/problem/unicode_texts.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"

namespace tally::word_frequency {
namespace {

using Inputs = std::vector<Data>;
using datasets::Random;
using datasets::text_from;

Inputs from_texts(const std::vector<std::string>& texts, u64 hash_mask = ~u64{0}) {
  Inputs inputs;
  for (const std::string& text : texts)
    inputs.emplace_back(text_from<Data>(text)).setup.hash_mask = hash_mask;
  return inputs;
}

Inputs edges() {
  return from_texts({"x", "", " ", "x ", " x", "to be to", "a\nb\tc\rd\ve\ff  g a", " \t\n\v\f\r"});
}

// Runs of each byte value, alone and after a letter, which a table might take for a marker or for padding.
std::string every_byte() {
  std::string text;
  for (int value = 0; value < 256; ++value) {
    for (const u64 length : {1, 2, 7, 8, 9, 15, 16, 17}) {
      const std::string run(length, static_cast<char>(value));
      text.append(run).append(" a").append(run).append("\n").append(run).append(" ");
    }
  }
  return text;
}

// Words of each length that are prefixes of longer ones, or differ in the first, middle or last byte. They
// occur at several alignments, and unequally often.
std::string near_twins(const std::vector<u64>& lengths) {
  std::string text;
  for (u64 round = 0; round < 3; ++round) {
    for (const u64 length : lengths) {
      for (const u64 place : {length, length - 1, length / 2, u64{0}}) {
        std::string word(length, 'w');
        if (place < length) word[place] = 'v';
        if (round <= (length + place) % 3) text.append(word).append(round + 1, ' ');
      }
    }
  }
  return text + std::string(lengths.back(), 'w');
}

std::vector<u64> word_lengths() {
  std::vector<u64> lengths = datasets::awkward_lengths();
  std::erase_if(lengths, [](u64 length) { return length == 0 || length > 4097; });
  return lengths;
}

// Mostly short words of a few letters, so that they repeat.
Data short_words(u64 size, u64 seed) {
  constexpr std::string_view bytes("aab\x00\xA0\xFF \n", 8);
  return text_from<Data>(size,
                         [&, random = Random(seed)](u64 i) { return bytes[random.below(bytes.size(), i)]; });
}

Inputs lengths() {
  Inputs inputs;
  for (const u64 size : datasets::awkward_lengths()) {
    if (size <= 8193) inputs.push_back(short_words(size, size));
  }
  return inputs;
}

// Each of `count` words twice, at lengths from 1 to about 30.
std::string numbered(u64 count) {
  std::string text;
  for (u64 i = 0; i < 2 * count; ++i)
    text.append(i % count % 5 * 6, '-').append(std::to_string(i % count)) += ' ';
  return text;
}

// A table that has grown must forget its words, and inputs of one length at one address must not be confused.
Inputs reuse() {
  return {short_words(3000, 1), text_from<Data>(numbered(3000)), short_words(3000, 2), short_words(3000, 1),
          short_words(0, 1)};
}

Inputs colliding(u64 hash_mask) {
  Inputs inputs = from_texts({near_twins(word_lengths()), numbered(200)}, hash_mask);
  inputs.emplace_back(short_words(2000, 1)).setup.hash_mask = hash_mask;
  return inputs;
}

// All threads contend for the same few slots.
Inputs contention(u64 size) {
  return {repeated(size, "x "), repeated(size, "twelve_bytes "),
          repeated(size, "a_word_of_more_than_16_bytes\n"),
          repeated(size, "same_first_1 same_first_2 same_fir ")};
}

Inputs prose() {
  Data data;
  data.input.text = datasets::prose(data.storage, 6'000'003, 20'000);
  return {data};
}

// One word's count passes 2^32, and so do the positions of long words, whose bytes must be compared.
Inputs past_32_bits() {
  const u64 size = (u64{1} << 33) + (u64{1} << 20);
  Data data;
  const Span<u8> text = datasets::repeated_text(data.storage, size, "x ");
  const std::string others = numbered(100) + near_twins({300}) + ' ';
  for (const u64 at : {u64{0}, (u64{1} << 32) - 1000, size - others.size()})
    std::copy(others.begin(), others.end(), &text[at]);
  data.input.text = text;
  return {data};
}

BasicCase<Data> of_text(const std::string& name, const std::function<std::string()>& make) {
  return {name, [make] { return Inputs{text_from<Data>(make())}; }, true};
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  return {{"small/edges", edges, true},
          of_text("small/every_byte", every_byte),
          {"small/lengths", lengths, true},
          of_text("small/near_twins", [] { return near_twins(word_lengths()); }),
          {"small/reuse", reuse, true},
          {"small/equal_hashes", [] { return colliding(0); }, true},
          {"small/few_hashes", [] { return colliding(0xC0000000C0000000); }, true},
          {"small/contention", [] { return contention(20'003); }, true},
          {"small/unicode", [] { return from_texts(word_count::short_unicode_texts()); }, true},
          {"small/unicode_equal_hashes", [] { return from_texts(word_count::long_unicode_texts(20'003), 0); },
           true},
          {"medium/unicode", [] { return from_texts(word_count::long_unicode_texts(2'200'003)); }, true},
          {"medium/contention", [] { return contention(2'000'003); }, true},
          {"medium/prose", prose, true},
          of_text("medium/many_words", [] { return numbered(150'000); }),
          of_text("medium/long_words", [] { return near_twins({70'001, 1'100'000}); }),
          {"large/contention", [] { return contention(400'000'003); }, true, true},
          {"large/one_count", past_32_bits, true, true}};
}

}  // namespace tally::word_frequency
