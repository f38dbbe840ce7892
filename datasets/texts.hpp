// The datasets that the text problems share.
#pragma once

#include <string_view>
#include <vector>

#include "datasets/generators/generate.hpp"
#include "datasets/generators/words.hpp"
#include "harness/api/text_contract.hpp"

namespace tally::datasets {

// Each byte is one of `alphabet`, or any byte if that is empty, all equally likely.
Span<u8> random_text(Storage& storage, u64 size, std::string_view alphabet = {}, u64 seed = 1);

// Repeats `pattern`, which must not be empty.
Span<u8> repeated_text(Storage& storage, u64 size, std::string_view pattern);

struct Text {
  Span<u8> text;
  bool repeated = false;
};

struct SharedText {
  std::string name;
  std::string summary;
  std::function<Text(Storage&, u64 size)> make;  // throws Unavailable if real data has not been fetched
};

// One of prose, bible, dictionary, russian, chinese, log, long_tail, random and constant.
const SharedText& shared_text(std::string_view name);

// For a problem with no setup: that text as a dataset.
template <class Data>
BasicDataset<Data> text_dataset(std::string_view name) {
  const SharedText& shared = shared_text(name);
  return {shared.name, shared.summary, [&shared](const Params&, u64 size) {
            Data data;
            const Text made = shared.make(data.storage, size);
            data.input.text = made.text;
            data.repeated = made.repeated;
            return data;
          }};
}

// The same for prose, bible, random and constant, and then for the texts that `more` names.
template <class Data, class... Names>
std::vector<BasicDataset<Data>> standard_texts(Names... more) {
  return {text_dataset<Data>("prose"), text_dataset<Data>("bible"), text_dataset<Data>("random"),
          text_dataset<Data>("constant"), text_dataset<Data>(more)...};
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
