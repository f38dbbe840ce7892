// Inputs for timing. They differ in how often a part of the needle occurs, which sets the cost of a search.

#include <algorithm>

#include "datasets/texts.hpp"
#include "variants/find_first/problem/catalogue.hpp"

namespace tally::find_first {
namespace {

constexpr u64 long_bytes = 64;

// None is in the Bible, and all are made of its common letters and words.
std::string_view bible_needle(const std::string& kind) {
  if (kind == "short") return "tae";
  if (kind == "phrase") return "and the word of the people";
  return "And the scribe numbered all the words of the book, and was weary";
}

Data bible(const Params& params, u64 size) {
  const std::string& kind = *text_param(params, "needle");
  Data data = with_needle(bible_needle(kind));
  const auto [text, repeated] = datasets::shared_text("bible").make(data.storage, size);
  if (const Bytes needle = data.setup.needle; kind == "early" && size >= needle.size())
    std::ranges::copy(needle, text.begin() + (std::max(size / 100, needle.size()) - needle.size()));
  data.input.text = text;
  data.repeated = repeated;
  return data;
}

// `text(storage, size, seed)` makes the text, and with another seed its needle.
template <class Text>
Data from_generator(u64 size, Text text) {
  Data data;
  data.setup.needle = text(data.storage, long_bytes, 2);
  data.input.text = text(data.storage, size, 1);
  return data;
}

Data prose(u64 size) {
  return from_generator(size, [](Storage& storage, u64 bytes, u64 seed) {
    return datasets::prose(storage, bytes, datasets::standard_vocabulary, seed);
  });
}

Data access_log(u64 size) { return from_generator(size, datasets::access_log); }

Data dna(u64 size) {
  return from_generator(size, [](Storage& storage, u64 bytes, u64 seed) {
    return datasets::random_text(storage, bytes, "ACGT", seed);
  });
}

Data repeating(const std::string& needle, const std::string& pattern, u64 size) {
  Data data = with_needle(needle);
  data.input.text = datasets::repeated_text(data.storage, size, pattern);
  return data;
}

Data periodic(u64 size) {
  return repeating(std::string(long_bytes, 'a').replace(long_bytes / 2, 1, "b"), "a", size);
}

Data near_miss(u64 size) {
  return repeating(std::string(long_bytes, 'a'), std::string(long_bytes - 1, 'a') + 'b', size);
}

BasicDataset<Data> long_needle_only(const char* name, const std::string& summary, Data (*make)(u64)) {
  return {name, summary, [make](const Params& params, u64 size) {
            if (const std::string& kind = *text_param(params, "needle"); kind != "long")
              throw Unavailable("only the dataset bible has the needle " + kind);
            return make(size);
          }};
}

}  // namespace

std::vector<BasicDataset<Data>> all_datasets() {
  return {long_needle_only("prose", datasets::shared_text("prose").summary, prose),
          {"bible", datasets::shared_text("bible").summary, bible},
          long_needle_only("log", datasets::shared_text("log").summary, access_log),
          long_needle_only("dna", "A, C, G and T, equally likely", dna),
          long_needle_only("periodic", "Every byte is a; the needle has one b in its middle", periodic),
          long_needle_only("near_miss", "Runs of 63 a; the needle is 64", near_miss)};
}

}  // namespace tally::find_first
