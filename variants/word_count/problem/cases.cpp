// The verify cases: inputs that a variant must get right before it is timed.

#include "datasets/generators/random.hpp"
#include "datasets/texts.hpp"
#include "variants/word_count/problem/catalogue.hpp"
#include "variants/word_count/problem/unicode_texts.hpp"

namespace tally::word_count {
namespace {

using Inputs = std::vector<Data>;
using datasets::Random;
using datasets::text_from;

// Half of these bytes are white space. The rest are one away from a space, or share its low seven bits.
u8 tricky_byte(const Random& random, u64 i) {
  constexpr std::string_view bytes("\t\n\v\f\r     \x08\x0E\x1F!\x00\x89\x8D\xA0\x85\xFF", 20);
  return bytes[random.below(bytes.size(), i)];
}

Data tricky(u64 size, u64 seed) {
  return text_from<Data>(size, [random = Random(seed)](u64 i) { return tricky_byte(random, i); });
}

Inputs from_texts(const std::vector<std::string>& texts) {
  Inputs inputs;
  for (const std::string& text : texts) inputs.push_back(text_from<Data>(text));
  return inputs;
}

Inputs edges() {
  return from_texts({"x", "", " ", "x ", " x", "two words", "a\nb\tc\rd\ve\ff  g ", " \t\n\v\f\r"});
}

// Value v stands between letters v + 1 times, so that two mistakes are unlikely to cancel.
Inputs every_byte() {
  std::string text;
  for (int value = 0; value < 256; ++value) {
    for (int n = 0; n <= value; ++n) text += {static_cast<char>(value), 'x', n % 3 == 0 ? 'y' : 'z'};
  }
  return {text_from<Data>(text)};
}

Inputs lengths() {
  Inputs inputs;
  for (const u64 size : datasets::awkward_lengths()) inputs.push_back(tricky(size, size));
  return inputs;
}

// Catches cached answers: inputs of one length at one address, which differ throughout and then in one byte.
Inputs reuse() {
  constexpr u64 size = 30'000;
  const auto pattern = [](u64 gap) {
    return text_from<Data>(size, [gap](u64 i) { return i % 7 == 0 || i == gap ? ' ' : 'w'; });
  };
  return {tricky(size, 1), pattern(0), pattern(7 * 1000 + 3), tricky(size, 1)};
}

// Wherever a variant splits the text, one of these has a word that crosses, starts or ends there.
Inputs boundaries(u64 size) {
  return {text_from<Data>(size, [](u64) { return 'x'; }), text_from<Data>(size, [](u64) { return '\n'; }),
          text_from<Data>(size, [](u64 i) { return "x "[i % 2]; }),
          text_from<Data>(size, [](u64 i) { return " x"[i % 2]; })};
}

// Two multi-byte spaces in a row. The second straddles position `seam`.
Inputs wide_spaces_at(u64 seam) {
  Data data;
  const Span<u8> text = datasets::repeated_text(data.storage, seam + 77, "x");
  std::ranges::copy(std::string_view("\u3000\u2003x\u00A0"), &text[seam - 4]);
  data.input.text = text;
  return {data};
}

// Nearly as many words as a text can hold. Their number differs in each GiB, which catches 32-bit offsets.
Inputs dense(u64 size) {
  return {text_from<Data>(size, [](u64 i) { return i % 2 == 0 || i % 8192 < (i >> 30) ? 'x' : ' '; })};
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  return {{"small/edges", edges, true},
          {"small/every_byte", every_byte, true},
          {"small/lengths", lengths, true},
          {"small/reuse", reuse, true},
          {"small/boundaries", [] { return boundaries(20'003); }, true},
          {"small/unicode", [] { return from_texts(short_unicode_texts()); }, true},
          {"medium/unicode", [] { return from_texts(long_unicode_texts(2'200'003)); }, true},
          {"medium/boundaries", [] { return boundaries(3'000'003); }, true},
          {"medium/tricky", [] { return Inputs{tricky(20'000'003, 4)}; }, true},
          // An odd count above 2^24, which float32 cannot hold.
          {"medium/dense", [] { return dense((u64{1} << 25) + 5); }, true},
          // Variants that work in pieces of 64 MiB must count a word that spans two pieces once.
          {"medium/one_word", [] { return Inputs{text_from<Data>((1 << 26) + 77, [](u64) { return 'x'; })}; },
           true},
          {"medium/unicode_seam", [] { return wide_spaces_at(u64{1} << 26); }, true},
          {"large/dense", [] { return dense((u64{1} << 33) + (u64{1} << 26) + 3); }, true, true}};
}

}  // namespace tally::word_count
