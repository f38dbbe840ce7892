// Writes a dataset as the two tables that `tally solve` reads, or as NumPy arrays for other programs.
// Generated names need no quotes, and the numbers read back as the same bits.

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ostream>
#include <sstream>

#include "datasets/formats/files.hpp"
#include "datasets/formats/raw_numbers.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "harness/api/replace_file.hpp"
#include "variants/portfolio_value/problem/catalogue.hpp"
#include "variants/portfolio_value/problem/name_column.hpp"

namespace tally::portfolio_value {
namespace {

namespace fs = std::filesystem;

void write_holdings(std::ostream& out, const Setup& setup, const Input& input) {
  out << "portfolio,ticker,weight\n";
  for (u64 p = 0; p < input.portfolios() && out; ++p) {
    for (u64 i = input.start(p); i < input.end(p); ++i)
      out << fmt::format(FMT_COMPILE("{},{},{}\n"), p + 1, name_at(input.names.data(), i, setup.name_words),
                         input.weights[i]);
  }
}

void write_prices(std::ostream& out, const Setup& setup) {
  out << "ticker,price,change\n";
  for (u64 i = 0; i < setup.quotes.size() && out; ++i) {
    const Quote& quote = setup.quotes[i];
    out << fmt::format(FMT_COMPILE("{},{},{}\n"), name_at(setup.names.data(), i, setup.name_words),
                       quote.price, quote.change);
  }
}

// Writes one .npy array of 8-byte cells. It is a matrix of `width` columns, or a vector if that is 0.
template <class T>
void write_array(std::ostream& out, Span<const T> values, std::string_view dtype, u64 width = 0) {
  const std::string shape = width == 0 ? fmt::format("{},", values.size())
                                       : fmt::format("{}, {}", values.size_bytes() / 8 / width, width);
  out << datasets::npy_header(dtype, shape);
  out.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
}

// The reference's answer is included, since `solve` reads only tables, which are far slower to write and
// read.
void write_arrays(std::ostream& out, const Setup& setup, const Input& input) {
  const u64 count = input.portfolios();
  std::vector<double> totals(3 * count);
  std::vector<double> magnitudes(2 * count);
  // One piece per thread, since the reference builds its index again for each piece.
  parallel_for(count, count / available_threads() + 1, [&](u64 first, u64 last) {
    const Result piece =
        Contract::reference(setup, {input.names, input.weights, input.offsets.slice(first, last + 1)});
    for (u64 p = first; p < last; ++p) {
      const Total& total = piece.totals[p - first];
      const Total& magnitude = piece.magnitudes[p - first];
      std::ranges::copy(std::array{total.value, total.change, static_cast<double>(total.missing)},
                        &totals[3 * p]);
      std::ranges::copy(std::array{magnitude.value, magnitude.change}, &magnitudes[2 * p]);
    }
  });
  write_array(out, setup.names, "<i8", setup.name_words);
  write_array(out, setup.quotes, "<f8", 2);
  write_array(out, input.names, "<i8", setup.name_words);
  write_array(out, input.weights, "<f8");
  write_array(out, input.offsets, "<i8");
  write_array<double>(out, {totals.data(), totals.size()}, "<f8", 3);
  write_array<double>(out, {magnitudes.data(), magnitudes.size()}, "<f8", 2);
}

// Standard output, a pipe or a device.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || path == "/dev/stdout" || fs::is_other(path, ignored);
}

}  // namespace

void write_files(std::ostream& out, const Data& data, const std::string& path) {
  if (datasets::extension_of(path) == ".arrays") return write_arrays(out, data.setup, data.input);
  if (is_stream(path)) {
    write_holdings(out, data.setup, data.input);
    return warn("only the holdings were written; --out FILE writes their prices beside it");
  }
  const fs::path prices = fs::path(path).replace_extension(".prices.csv");
  std::ostringstream table;
  write_prices(table, data.setup);
  // The user never named this file, so it is not ours to replace.
  std::error_code ignored;
  const bool exists = fs::exists(fs::symlink_status(prices, ignored));
  if (exists && (fs::file_size(prices, ignored) != table.view().size() ||
                 datasets::read_file(prices).text() != table.view())) {
    throw InputError(
        printable(prices.string()) +
        " is where the prices would go, and holds something else; remove it, or choose another --out");
  }
  write_holdings(out, data.setup, data.input);
  if (!out.flush()) return;  // the caller reports it
  if (!exists) replace_file(prices, [&](std::ostream& file) { file << table.view(); });
  note("the prices are in " + printable(prices.string()));
}

}  // namespace tally::portfolio_value
