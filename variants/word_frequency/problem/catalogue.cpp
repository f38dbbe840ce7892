#include "variants/word_frequency/problem/catalogue.hpp"

#include "datasets/text_files.hpp"
#include "datasets/texts.hpp"
#include "harness/api/define_problem.hpp"

namespace tally::word_frequency {
namespace {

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
              .write = datasets::write_text<Data>, .print = print_words, .read_several = read);

}  // namespace
}  // namespace tally::word_frequency
