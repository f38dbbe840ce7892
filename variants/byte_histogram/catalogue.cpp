#include "variants/byte_histogram/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "datasets/text_files.hpp"
#include "datasets/texts.hpp"
#include "harness/api/define_problem.hpp"

namespace tally::byte_histogram {
namespace {

Data read(const std::string& path, const Params& params) {
  Data data;
  data.reader = params.contains("letters") ? datasets::open_text(path) : datasets::open_raw(path);
  return data;
}

std::string table_row(const std::string& label, u64 count, u64 total) {
  const double share = total == 0 ? 0 : 100 * static_cast<double>(count) / static_cast<double>(total);
  return fmt::format("{:<6} {:>14} {:>6.2f}%\n", label, count, share);
}

void print_letters(std::ostream& out, const Result& counts, Format format) {
  if (const u64 others = std::accumulate(counts.begin() + 0x80, counts.end(), u64{0}); others != 0)
    warn(fmt::format("the text has {} non-ASCII bytes; only the letters a to z are counted", others));
  std::array<u64, 26> letters{};
  for (std::size_t i = 0; i < letters.size(); ++i) letters[i] = counts['a' + i] + counts['A' + i];
  const u64 total = std::accumulate(letters.begin(), letters.end(), u64{0});
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const std::string letter(1, static_cast<char>('a' + i));
    rows.push_back(format == Format::json  ? fmt::format("\"{}\": {}", letter, letters[i])
                   : format == Format::csv ? fmt::format("{},{}\n", letter, letters[i])
                                           : table_row(letter, letters[i], total));
  }
  out << (format == Format::json  ? fmt::format("{{\"letters\": {{{}}}}}\n", fmt::join(rows, ", "))
          : format == Format::csv ? fmt::format("letter,count\n{}", fmt::join(rows, ""))
                                  : fmt::format("{}{} letters\n", fmt::join(rows, ""), total));
}

void print(std::ostream& out, const Data&, const Result& counts, const Params& params, Format format) {
  if (params.contains("letters")) return print_letters(out, counts, format);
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
              .options = {{"letters", "", "Count the letters a to z of a text, with case folded", 0}},
              .read = read, .write = datasets::write_text<Data>, .print = print);

}  // namespace
}  // namespace tally::byte_histogram
