#include "variants/word_count/problem/unicode_texts.hpp"

#include "datasets/generators/random.hpp"
#include "variants/word_count/problem/reference.hpp"

namespace tally::word_count {
namespace {

// Sequences that differ from a space in one byte. They repeat unequally often, so that two mistakes are
// unlikely to cancel.
std::string near_misses() {
  std::string text;
  for (const std::string_view space :
       {"\u0085", "\u00A0", "\u1680", "\u2000", "\u2028", "\u205F", "\u3000"}) {
    for (u64 place = 0; place < space.size(); ++place) {
      for (int value = 0; value < 256; ++value) {
        std::string changed(space);
        changed[place] = static_cast<char>(value);
        for (int n = 0; n <= value % 3; ++n) text.append(changed) += 'x';
        text += ' ';
      }
    }
  }
  return text;
}

// Runs of up to `longest_run` letters. Each is followed by a space, or sometimes by a truncated one.
std::string spaced(u64 size, u64 longest_run, std::string_view letter) {
  const datasets::Random random(longest_run);
  std::string text;
  for (u64 draw = 0; text.size() < size;) {
    for (u64 n = random.below(longest_run + 1, draw++); n != 0; --n) text += letter;
    const std::string_view space = all_spaces[random.below(all_spaces.size(), draw++)];
    const u64 damage = random.below(8, draw++);
    text += damage == 0 ? space.substr(1) : damage == 1 ? space.substr(0, space.size() - 1) : space;
  }
  text.resize(size);
  return text;
}

}  // namespace

std::vector<std::string> short_unicode_texts() {
  std::vector<std::string> texts = {"a\u00A0b",  "\u3000",     "\u3000a", "a\u3000", "\u2003\u2003",
                                    "a\xE2\x80", "\x80\x80 a", "a \xC2",  "\xA0"};
  // The last space ends at each place of a vector.
  for (u64 letters = 0; letters < 34; ++letters) {
    texts.push_back(std::string(letters, 'x') + "\u205F");
    texts.push_back(std::string(letters, 'x') + "\u3000\u2009y");
  }
  texts.push_back(near_misses());
  for (std::string& text : long_unicode_texts(20'003)) texts.push_back(std::move(text));
  return texts;
}

std::vector<std::string> long_unicode_texts(u64 size) {
  return {spaced(size, 1, "x"), spaced(size / 4, 20, "x"), spaced(size / 4, 12, "\u3001"),
          spaced(size / 2, 2500, "x"), spaced(size / 4, 200, "\u0434\u0430 \u0436")};
}

}  // namespace tally::word_count
