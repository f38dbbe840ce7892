#include "variants/byte_histogram/problem/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "datasets/text_files.hpp"
#include "datasets/texts.hpp"
#include "harness/api/define_problem.hpp"
#include "variants/byte_histogram/problem/letters.hpp"

namespace tally::byte_histogram {
namespace {

Data read(const std::vector<std::string>& paths, const Params& params) {
  Data data;
  if (params.contains("letters")) {
    data.reader = with_letters_noted(datasets::open_texts(paths, params, true));
  } else {
    if (params.contains("encoding"))
      throw InputError("--encoding is for --letters; a histogram of bytes takes them as they are");
    data.reader = joined(paths, "", datasets::open_raw);
  }
  return data;
}

std::string table_row(const std::string& label, u64 count, u64 total) {
  const double share = total == 0 ? 0 : 100 * static_cast<double>(count) / static_cast<double>(total);
  return fmt::format("{:<6} {:>14} {:>6.2f}%\n", label, count, share);
}

void print_letters(std::ostream& out, const std::map<std::string, u64>& letters, Format format) {
  u64 total = 0;
  for (const auto& [letter, count] : letters) total += count;
  std::vector<std::string> rows;
  rows.reserve(letters.size());
  for (const auto& [letter, count] : letters) {
    rows.push_back(format == Format::json  ? fmt::format("\"{}\": {}", letter, count)
                   : format == Format::csv ? fmt::format("{},{}\n", letter, count)
                                           : table_row(letter, count, total));
  }
  out << (format == Format::json  ? fmt::format("{{\"letters\": {{{}}}}}\n", fmt::join(rows, ", "))
          : format == Format::csv ? fmt::format("letter,count\n{}", fmt::join(rows, ""))
                                  : fmt::format("{}{} letters\n", fmt::join(rows, ""), total));
}

void print(std::ostream& out, const Data& data, const Result& counts, const Params& params, Format format) {
  if (params.contains("letters"))
    return print_letters(out, count_letters(data.reader, counts, params.contains("raw")), format);
  if (format == Format::json) {
    out << fmt::format("{{\"counts\": [{}]}}\n", fmt::join(counts, ", "));
    return;
  }
  if (format == Format::csv) {
    out << "byte,count\n";
    for (u32 value = 0; value < byte_values; ++value) out << value << ',' << counts[value] << '\n';
    return;
  }
  const u64 total = std::accumulate(counts.begin(), counts.end(), u64{0});
  for (u32 value = 0; value < byte_values; ++value) {
    const char shown = value > ' ' && value < 0x7F ? static_cast<char>(value) : ' ';
    if (counts[value] != 0) out << table_row(fmt::format("0x{:02X} {}", value, shown), counts[value], total);
  }
  out << fmt::format("{} bytes; values that do not occur are left out\n", total);
}

TALLY_PROBLEM(.summary = "Count how often each byte value occurs", .params = {},
              .datasets = datasets::standard_texts<Data>(), .cases = all_cases(),
              .options = datasets::with_text_options(
                  {{"letters", "", "Count the letters of a text, in any alphabet and with case folded", 0}}),
              .write = datasets::write_text<Data>, .print = print, .read_several = read);

}  // namespace
}  // namespace tally::byte_histogram
