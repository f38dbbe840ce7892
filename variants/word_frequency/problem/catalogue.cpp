#include "variants/word_frequency/problem/catalogue.hpp"

#include "datasets/text_files.hpp"
#include "datasets/texts.hpp"
#include "harness/api/define_problem.hpp"

namespace tally::word_frequency {

Data repeated(u64 size, std::string_view pattern) {
  Data data;
  data.input.text = datasets::repeated_text(data.storage, size, pattern);
  return data;
}

namespace {

Data prose(const Params& params, u64 size) {
  Data data;
  data.input.text = datasets::prose(data.storage, size, static_cast<u32>(number_param(params, "vocabulary")));
  return data;
}

Data unique(const Params&, u64 size) {
  Data data;
  data.input.text = datasets::unique_words(data.storage, size);
  return data;
}

std::vector<BasicDataset<Data>> all_datasets() {
  std::vector<BasicDataset<Data>> all = {{"prose", datasets::shared_text("prose").summary, prose}};
  for (const char* name : {"bible", "dictionary", "russian", "chinese", "log", "long_tail"})
    all.push_back(datasets::text_dataset<Data>(name));
  all.push_back({"constant", "One short word, repeated",
                 [](const Params&, u64 size) { return repeated(size, "word "); }});
  all.push_back({"unique", "No word occurs twice", unique});
  return all;
}

Data read(const std::vector<std::string>& paths, const Params& params) {
  top_of(params);  // rejects a bad --top before any work is done
  Data data;
  data.reader = datasets::open_texts(paths, params, params.contains("fold-case"));
  return data;
}

TALLY_PROBLEM(.summary = "Count every distinct word of a text",
              .params = {{.name = "vocabulary",
                          .standard = datasets::standard_vocabulary,
                          .lowest = 1,
                          .highest = 16'000'000,
                          .datasets_only = true,
                          .only_dataset = "prose"}},
              .datasets = all_datasets(), .cases = all_cases(),
              .options = datasets::with_text_options(
                  {{"top", "K", "Print the K most frequent words; 0 for all (default 20)"},
                   {"fold-case", "", "Count a word as one in any case, by Unicode's full folding", 0},
                   {"strip-punctuation", "", "Drop punctuation from both ends of a word", 0}}),
              .write = datasets::write_text<Data>, .print = print_words, .read_several = read,
              // Where the times of the whole command cross, with an H100 and 16 threads.
              .gpu_from_bytes = u64{2} << 30);

}  // namespace
}  // namespace tally::word_frequency
