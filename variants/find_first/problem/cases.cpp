// The verify cases, which a variant must pass before it is timed. A case has one needle and several texts.

#include <algorithm>
#include <bit>
#include <string>

#include "datasets/generators/random.hpp"
#include "datasets/texts.hpp"
#include "variants/find_first/problem/catalogue.hpp"

namespace tally::find_first {
namespace {

using datasets::Random;
using Texts = std::vector<std::string>;

std::string random_string(u64 size, std::string_view alphabet, u64 seed) {
  const Random random(seed);
  std::string text(size, ' ');
  for (u64 i = 0; i < size; ++i) text[i] = alphabet[random.below(alphabet.size(), i)];
  return text;
}

std::string repeated(std::string_view pattern, u64 size) {
  std::string text;
  while (text.size() < size) text += pattern;
  return text.substr(0, size);
}

std::string planted(std::string text, const std::string& needle, u64 at) {
  return text.replace(at, needle.size(), needle);
}

// Has the bytes that a signed char or a C string gets wrong. Its first byte is unique, and not in filler().
std::string needle_of(u64 size) { return '\x80' + random_string(size - 1, {"ab\0\xFF\n", 5}, size); }
std::string filler(u64 size) { return random_string(size, {"ab\0\xFF\nc", 6}, 0); }

// The needle at each end, cut off at each end, and with one byte wrong: each in turn, if it is short.
Texts edges(const std::string& needle) {
  const u64 size = needle.size();
  std::string misses;
  const u64 step = size < 1000 ? 1 : (size - 1) / 5;
  for (u64 wrong = 0; wrong < size; wrong += step) misses += planted(needle, "c", wrong) + filler(wrong % 5);
  return {needle,
          "",
          needle.substr(1),
          needle + filler(1500),
          filler(1500) + needle,
          needle.substr(1) + filler(2100) + needle.substr(0, size - 1),
          misses + needle + needle};
}

// A match at every alignment, and across the ends of vectors, rows and tiles.
Texts offsets(const std::string& needle) {
  Texts texts;
  const std::string text = filler(5000);
  for (u64 at = 1500; at < 1516; ++at) texts.push_back(planted(text, needle, at));
  for (const u64 edge : {512, 1536, 2048, 4096})
    texts.push_back(planted(text, needle, edge - needle.size() / 2));
  return texts;
}

// The match ends the text, so reading past the end shows.
Texts lengths(const std::string& needle) {
  Texts texts;
  for (const u64 size : datasets::awkward_lengths())
    texts.push_back(size < needle.size() ? needle.substr(0, size) : filler(size - needle.size()) + needle);
  return texts;
}

// Equal lengths at one address. A cached offset would be too low for the next text.
Texts reuse(const std::string& needle) {
  const std::string text = filler(30'000);
  return {planted(text, needle, 100), planted(text, needle, 20'000), text, planted(text, needle, 100)};
}

// From some offset on, every thread finds a match at the same moment.
Texts crowded(u64 size) {
  Texts texts;
  for (const u64 first : {u64{0}, u64{37}, size / 100, size / 7, size / 2 + 1})
    texts.push_back(std::string(first, 'b') + std::string(size - first, 'a'));
  return texts;
}

// Most of the needle matches nearly everywhere, which sends filters to their fallback.
Texts near_misses(const std::string& needle, const std::string& pattern, u64 size) {
  const std::string text = repeated(pattern, size);
  const std::string later = planted(text, needle, size - needle.size());
  return {text, later, planted(later, needle, size / 3), filler(size / 2) + planted(text, needle, size / 5),
          planted(filler(size), needle, size - 2 * needle.size()) + later};
}

// The Thue-Morse sequence never has a block three times in a row. Its long blocks and their complements have
// equal polynomial hashes modulo 2^32, whatever the base.
std::string thue_morse(u64 size) {
  std::string text(size, 'a');
  for (u64 i = 0; i < size; ++i) text[i] = std::popcount(i) % 2 == 0 ? 'a' : 'b';
  return text;
}

// A few clusters of near misses in an ordinary text.
Texts dense_spots(const std::string& needle) {
  std::string text = filler(2'000'003);
  for (u64 at = 700; at < text.size() - 3000; at += 400'009)
    text.replace(at, 2000, repeated(needle.substr(1) + '.', 2000));
  return {text, planted(text, needle, 1'700'000)};
}

// Threads that run ahead find the later matches first.
Texts far_apart(const std::string& needle) {
  const std::string text = filler(24'000'003);
  std::string many = text;
  for (u64 at = 15'728'640 - 3; at + 1000 < many.size(); at += 300'007)
    many.replace(at, needle.size(), needle);
  return {many, planted(text, needle, text.size() - needle.size())};
}

// Two texts in one storage: the second lacks the match's last byte.
std::vector<Data> at_the_end(u64 size) {
  const std::string needle = needle_of(40);
  Data data = with_needle(needle);
  const Span<u8> text = datasets::repeated_text(data.storage, size, random_string(65'521, "cdefghijklm", 1));
  std::ranges::copy(needle, text.end() - needle.size());
  Data shorter = data;
  data.input.text = text;
  shorter.input.text = text.slice(0, size - 1);
  return {data, shorter};
}

std::vector<Data> inputs_of(const std::string& needle, const Texts& texts) {
  std::vector<Data> inputs;
  for (const std::string& text : texts) {
    Data& data = inputs.emplace_back(with_needle(needle));
    data.input.text = datasets::generate<u8>(data.storage, text.size(), [&](u64 i) { return text[i]; });
  }
  return inputs;
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  std::vector<BasicCase<Data>> cases;
  const auto add = [&](const std::string& name, const std::string& needle, const auto& make_texts) {
    cases.push_back({name, [=] { return inputs_of(needle, make_texts(needle)); }, true});
  };
  const auto listed = [](const Texts& texts) { return [texts](const std::string&) { return texts; }; };
  const auto near_misses_of = [](const std::string& pattern, u64 size) {
    return [=](const std::string& needle) { return near_misses(needle, pattern, size); };
  };

  add("small/first_byte", "abc", listed({"xbc abc", "bc", "abc", "cba bca abc"}));
  add("small/empty_needle", "", listed({"ab", "", filler(3000)}));
  add("small/padding", std::string(2, '\0'),
      listed({"qqqqq", {"\0q\0", 3}, {"q\0\0", 3}, std::string(1, '\0')}));
  add("small/long_padding", std::string(33, '\0'),
      listed({"q", std::string(32, '\0'), std::string(3000, '\0')}));
  // Both sides of each length at which a filter or a comparison changes its method.
  for (const u64 size : {1, 2, 3, 4, 5, 6, 7, 14, 15, 30, 31, 129, 300})
    add("small/edges/" + std::to_string(size), needle_of(size), edges);
  for (const u64 size : {3, 7, 15, 31})
    add("small/offsets/" + std::to_string(size), needle_of(size), offsets);
  add("small/lengths", needle_of(3), lengths);
  add("small/reuse", needle_of(9), reuse);
  add("small/crowded", "aa", [](const std::string&) { return crowded(20'003); });
  add("small/near_misses/run", std::string(40, 'a'), near_misses_of(std::string(39, 'a') + 'b', 20'003));
  add("small/near_misses/period", repeated("aab", 50) + 'a', near_misses_of("aab", 20'003));
  add("small/near_misses/short", "aaaaab", near_misses_of("a", 20'003));
  add("small/near_misses/hashes", repeated(thue_morse(256), 768), near_misses_of(thue_morse(4096), 20'003));

  // This needle is made only on demand, since every start of the program lists the cases.
  const auto longest = [] { return inputs_of(needle_of(longest_needle), edges(needle_of(longest_needle))); };
  cases.push_back({"medium/longest_needle", longest, true});
  add("medium/crowded", std::string(33, 'a'), [](const std::string&) { return crowded(1'000'003); });
  add("medium/near_misses", std::string(20, 'a'), near_misses_of(std::string(19, 'a') + 'b', 1'500'003));
  add("medium/dense_spots", std::string(80, '-'), dense_spots);
  add("medium/far_apart", needle_of(17), far_apart);
  // Variants that work in pieces of 64 MiB must find the match across the seam.
  cases.push_back({"medium/seam", [] { return std::vector{at_the_end((u64{1} << 26) + 20).front()}; }, true});
  cases.push_back(
      {"large/at_the_end", [] { return at_the_end((u64{1} << 32) + (u64{1} << 20) + 3); }, true, true});
  return cases;
}

}  // namespace tally::find_first
