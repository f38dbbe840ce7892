// The datasets that the text problems share. Each text is a prefix of the same text at a larger size.
#pragma once

#include <string_view>
#include <vector>

#include "datasets/generators/generate.hpp"
#include "harness/api/text_contract.hpp"

namespace tally::datasets {

inline constexpr u32 standard_vocabulary = 50'000;

// Made-up words of lower-case letters, drawn by Zipf's law, with frequent words the shortest. A space
// or a line end follows each. The seed changes which words are drawn, and not the vocabulary.
Bytes prose(Storage& storage, u64 size, u32 vocabulary = standard_vocabulary, u64 seed = 1);

// Each byte is one of `alphabet`, or any byte if that is empty, all equally likely.
Bytes random_text(Storage& storage, u64 size, std::string_view alphabet = {}, u64 seed = 1);

// Repeats `pattern`, which must not be empty.
Span<u8> repeated_text(Storage& storage, u64 size, std::string_view pattern);

struct RealText {
  Span<u8> text;
  bool repeated;
};
// The King James Bible, cut off or repeated. Throws Unavailable if it has not been fetched.
RealText bible(Storage& storage, u64 size);
// The same for an English dictionary (GCIDE): 40 MB, with 0.67 million distinct words.
RealText dictionary(Storage& storage, u64 size);

inline constexpr const char* prose_summary = "Made-up words, drawn by Zipf's law";
inline constexpr const char* bible_summary = "The King James Bible, repeated";
inline constexpr const char* dictionary_summary = "An English dictionary (GCIDE), repeated";

// For a problem with no setup: prose, bible, random and constant.
template <class Data>
std::vector<BasicDataset<Data>> standard_texts() {
  const auto generated = [](auto make) {
    return [make](const Params&, u64 size) {
      Data data;
      data.input.text = make(data.storage, size);
      return data;
    };
  };
  const auto real = [](const Params&, u64 size) {
    Data data;
    const RealText found = bible(data.storage, size);
    data.input.text = found.text;
    data.repeated = found.repeated;
    return data;
  };
  return {{"prose", prose_summary, generated([](Storage& to, u64 size) { return prose(to, size); })},
          {"bible", bible_summary, real},
          {"random", "Every byte value equally likely",
           generated([](Storage& to, u64 size) { return random_text(to, size); })},
          {"constant", "Every byte is a",
           generated([](Storage& to, u64 size) { return repeated_text(to, size, "a"); })}};
}

// For a problem with no setup: the text whose byte i is `byte(i)`, or the given one.
template <class Data, class Byte>
Data text_from(u64 size, Byte byte) {
  Data data;
  data.input.text = generate<u8>(data.storage, size, byte);
  return data;
}
template <class Data>
Data text_from(std::string_view text) {
  return text_from<Data>(text.size(), [&](u64 i) { return text[i]; });
}

// For verify cases: every short length, then the powers of two up to 64 KiB and their neighbours.
std::vector<u64> awkward_lengths();

}  // namespace tally::datasets
