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

Data unique(const Params&, u64 size) {
  Data data;
  data.input.text = datasets::unique_words(data.storage, size);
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
