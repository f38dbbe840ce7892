#include "datasets/generators/random.hpp"
#include "datasets/texts.hpp"
#include "variants/word_frequency/problem/catalogue.hpp"

namespace tally::word_frequency {
namespace {

Data prose(const Params& params, u64 size) {
  Data data;
  data.input.text = datasets::prose(data.storage, size, static_cast<u32>(number_param(params, "vocabulary")));
  return data;
}

Data constant(const Params&, u64 size) {
  Data data;
  data.input.text = datasets::repeated_text(data.storage, size, "word ");
  return data;
}

// Each line has one word of every length from 7 to 12. A word's first seven letters spell a number that
// no other of its length has.
Data unique(const Params&, u64 size) {
  constexpr u64 shortest = 7;
  constexpr u64 longest = 12;
  constexpr u64 line_bytes = (shortest + longest + 2) * (longest - shortest + 1) / 2;
  constexpr u64 spellings = u64{26} * 26 * 26 * 26 * 26 * 26 * 26;
  constexpr u64 shuffler = 2'147'483'647;  // a prime, so multiplying by it is a permutation
  Data data;
  const Span<u8> text = data.storage.allocate<u8>(size);
  parallel_for(size, 1024 * line_bytes, [&, random = datasets::Random(1)](u64 i, u64 last) {
    while (i < last) {
      const u64 line = i / line_bytes;
      for (u64 length = shortest; length <= longest; ++length) {
        u64 number = (line + length * (spellings / longest)) % spellings * shuffler % spellings;
        for (u64 n = 0; n < length && i < last; ++n, ++i, number /= 26)
          text[i] = 'a' + (n < shortest ? number % 26 : random.below(26, i));
        if (i < last) text[i++] = length == longest ? '\n' : ' ';
      }
    }
  });
  // A last word that the size cuts short could repeat another.
  for (u64 i = size; i > 0 && !is_space(text[i - 1]); --i) text[i - 1] = ' ';
  data.input.text = text;
  return data;
}

}  // namespace

std::vector<BasicDataset<Data>> all_datasets() {
  const auto shared = datasets::text_dataset<Data>;
  return {{"prose", datasets::shared_text("prose").summary, prose},
          shared("bible"),
          shared("dictionary"),
          shared("russian"),
          shared("chinese"),
          shared("log"),
          shared("long_tail"),
          {"constant", "One short word, repeated", constant},
          {"unique", "No word occurs twice", unique}};
}

}  // namespace tally::word_frequency
