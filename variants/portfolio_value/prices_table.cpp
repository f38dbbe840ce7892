#include "variants/portfolio_value/prices_table.hpp"

#include "datasets/distinct.hpp"
#include "datasets/number_column.hpp"
#include "harness/api/errors.hpp"
#include "variants/portfolio_value/name_column.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::NumberColumn;

// The rows of one stretch that have a price.
struct Part {
  NameColumn names;
  std::vector<u64> lines;
  u64 unpriced = 0;
};

void check_repeat(const datasets::Table& table, std::string_view name, const Quote& quote, u64 line,
                  const Quote& first, u64 first_line) {
  const bool same_price = quote.price == first.price;
  if (same_price && quote.change == first.change) return;
  throw InputError(
      fmt::format("{}: {} has two {}, {} here and {} on line {}",
                  table.where(line, same_price ? PricesTable::change_column : PricesTable::price_column),
                  excerpt(name), same_price ? "changes" : "prices", same_price ? quote.change : quote.price,
                  same_price ? first.change : first.price, first_line));
}

}  // namespace

PricesTable::PricesTable(datasets::Table table, char decimal_mark) {
  std::vector<Part> parts(table.stretches());
  NumberColumn price_cells(table, price_column);
  NumberColumn change_cells(table, change_column);
  NumberColumn::read_table(table, {&price_cells, &change_cells}, decimal_mark, [&](datasets::Stretch& rows) {
    Part part;
    while (rows.next()) {
      if (rows.cell(price_column).empty()) {
        ++part.unpriced;
        continue;
      }
      price_cells.read(rows);
      change_cells.read(rows);
      part.names.read(rows, name_column);
      part.lines.push_back(rows.line());
    }
    parts[rows.index()] = std::move(part);
  });
  const std::vector<std::vector<double>> prices = std::move(price_cells).values();
  const std::vector<std::vector<double>> changes = std::move(change_cells).values();

  datasets::Distinct names;
  std::vector<u64> first_lines;
  u64 unpriced = 0;
  u64 unnamed = 0;
  u64 repeats = 0;
  for (u64 p = 0; p < parts.size(); ++p) {
    const Part& part = parts[p];
    unpriced += part.unpriced;
    name_words_ = std::max(name_words_, part.names.words());
    for (u64 i = 0; i < part.lines.size(); ++i) {
      const std::string_view name = part.names.text(i);
      const Quote quote{prices[p][i], changes[p][i]};
      if (name.empty()) {
        ++unnamed;  // in the table, it would give a price to holdings that have no name
      } else if (const u64 number = names.number_of(name); number < quotes_.size()) {
        check_repeat(table, name, quote, part.lines[i], quotes_[number], first_lines[number]);
        ++repeats;
      } else {
        quotes_.push_back(quote);
        first_lines.push_back(part.lines[i]);
      }
    }
  }
  names_ = std::move(names).texts();
  if (names_.size() > most_names)
    throw InputError(
        fmt::format("{} has {} names, and the most is {}", table.name(), names_.size(), most_names));

  std::vector<std::string> left_out;
  if (unpriced != 0) left_out.push_back(fmt::format("{} with no price", unpriced));
  if (unnamed != 0) left_out.push_back(fmt::format("{} with no name", unnamed));
  if (repeats != 0) left_out.push_back(fmt::format("{} repeated", repeats));
  table.report(left_out);
  if (quotes_.empty()) warn(table.name() + " holds no prices");
}

Setup PricesTable::as_setup(u32 name_words, Storage& storage) const {
  const Span<u64> names = storage.allocate<u64>(names_.size() * name_words);
  const Span<Quote> quotes = storage.allocate<Quote>(quotes_.size());
  std::ranges::fill(names, 0);
  for (u64 i = 0; i < names_.size(); ++i)
    std::ranges::copy(names_[i], reinterpret_cast<char*>(&names[i * name_words]));
  std::ranges::copy(quotes_, quotes.begin());
  return {name_words, names, quotes};
}

}  // namespace tally::portfolio_value
