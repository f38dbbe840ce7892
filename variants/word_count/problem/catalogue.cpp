#include "variants/word_count/problem/catalogue.hpp"

#include "datasets/text_files.hpp"
#include "datasets/texts.hpp"
#include "harness/api/define_problem.hpp"

namespace tally::word_count {
namespace {

Data read(const std::vector<std::string>& paths, const Params& params) {
  Data data;
  data.reader = datasets::open_texts(paths, params);
  return data;
}

void print(std::ostream& out, const Data&, Result words, const Params&, Format format) {
  if (format == Format::csv) {
    out << "words\n" << words << '\n';
  } else if (format == Format::json) {
    out << "{\"words\": " << words << "}\n";
  } else {
    out << words << (words == 1 ? " word\n" : " words\n");
  }
}

TALLY_PROBLEM(.summary = "Count the words of a text", .params = {},
              .datasets = datasets::standard_texts<Data>("russian", "chinese"), .cases = all_cases(),
              .options = datasets::with_text_options(), .write = datasets::write_text<Data>, .print = print,
              .read_several = read);

}  // namespace
}  // namespace tally::word_count
