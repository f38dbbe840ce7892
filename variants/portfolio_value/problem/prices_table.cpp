#include "variants/portfolio_value/problem/prices_table.hpp"

#include <cmath>
#include <limits>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/number_column.hpp"
#include "variants/portfolio_value/problem/name_column.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::NumberColumn;
using datasets::reject;
using Added = NumberColumn::Added;

// A German "Valuta" is a date.
bool may_be_currency(std::string_view cell) {
  return datasets::is_currency(cell) ||
         (!datasets::is_missing(cell) && std::ranges::none_of(cell, datasets::is_digit));
}

// "eur" is EUR, but two capitals and a small letter are a subunit: GBp is pence.
std::string currency_code(std::string_view cell) {
  std::string code(cell);
  std::ranges::transform(code, code.begin(), datasets::ascii_upper);
  return cell.starts_with(code.substr(0, 2)) ? std::string(cell) : code;
}

}  // namespace

PricesTable::PricesTable(datasets::Table& table, char decimal_mark) {
  // The rows of one chunk that have a name and a price.
  struct Part {
    NameColumn names;
    std::vector<Row> rows;
    datasets::Examples currencies;
    u64 unpriced = 0;
    u64 unnamed = 0;
  };
  std::vector<Part> parts(table.chunk_count());
  const bool has_changes = table.has(change_column);
  // Beside "Price (EUR)", a currency column only says where the name is traded.
  const bool has_currencies =
      table.has(currency_column) && !datasets::mentions_currency(table.heading(price_column));
  NumberColumn prices(table, price_column, datasets::has_percent_sign(table.heading_and_units(price_column)));
  NumberColumn changes(table, change_column,
                       datasets::mentions_percent(table.heading_and_units(change_column)));
  table.read([&](datasets::Chunk& chunk) {
    prices.start(chunk);
    changes.start(chunk);
    Part part;
    while (chunk.next()) {
      if (!datasets::has_letter_or_digit(chunk.cell(name_column))) {
        ++part.unnamed;  // if it were kept, it would give a price to holdings with no name
      } else if (prices.read(chunk) == Added::nothing) {
        if (!datasets::is_missing(chunk.cell(price_column))) prices.refuse(chunk);
        ++part.unpriced;
      } else {
        const Added change = has_changes ? changes.read(chunk) : Added::nothing;
        if (change == Added::nothing)
          changes.add(chunk, has_changes ? std::numeric_limits<double>::quiet_NaN() : 0);
        if (has_currencies && may_be_currency(chunk.cell(currency_column)))
          part.currencies.add(currency_code(chunk.cell(currency_column)), chunk.line());
        part.names.read(chunk, name_column);
        part.rows.push_back({chunk.line(), change == Added::percentage});
      }
    }
    parts[chunk.index()] = std::move(part);
  });
  const datasets::Values all_prices = std::move(prices).values(decimal_mark);
  const datasets::Values all_changes = std::move(changes).values(decimal_mark);
  has_decimal_commas_ = all_prices.mark == ',';

  Part all;
  u64 repeats = 0;
  for (u64 p = 0; p < parts.size(); ++p) {
    Part& part = parts[p];
    all.unpriced += part.unpriced;
    all.unnamed += part.unnamed;
    all.currencies.append(part.currencies);
    name_words_ = std::max(name_words_, part.names.words());
    for (u64 i = 0; Row& row : part.rows) {
      row.quote = {all_prices.parts[p][i], all_changes.parts[p][i]};
      const std::string_view name = part.names.text(i++);
      is_utf8_ = is_utf8_ && datasets::is_utf8(name);
      if (const u64 number = names_.intern(name); number < rows_.size()) {
        check_repeat(table, name, row, rows_[number]);
        ++repeats;
      } else {
        rows_.push_back(row);
      }
    }
  }
  check_currencies(all.currencies, table, currency_column,
                   ", or add --currency-column '' if the prices are in one");
  if (rows_.size() > most_names)
    reject("{} has {} names, and the most is {}", table.name(), rows_.size(), most_names);
  table.report(
      {{all.unpriced, "with no price"}, {all.unnamed, "with no name"}, {repeats, "with a repeated price"}});
}

void PricesTable::check_repeat(const datasets::Table& table, std::string_view name, const Row& row,
                               const Row& first) {
  const auto check = [&](Column column, const char* what, double here, double before) {
    if (here == before || (std::isnan(here) && std::isnan(before))) return;
    reject("{}: {} has two {}, {} here and {} on line {}", table.where(row.line, column), excerpt(name), what,
           here, before, first.line);
  };
  check(price_column, "prices", row.quote.price, first.quote.price);
  check(change_column, "changes", row.quote.change, first.quote.change);
}

// The price is the one after the change. So -100% gives no finite amount, and counts as a missing change.
void PricesTable::convert_changes_to_money() {
  for (auto& [line, in_percent, quote] : rows_) {
    if (std::exchange(in_percent, false)) quote.change = quote.price * quote.change / (1 + quote.change);
  }
}

bool PricesTable::lacks_changes() const {
  return std::ranges::any_of(rows_, [](const Row& row) { return !std::isfinite(row.quote.change); });
}

std::optional<u64> PricesTable::line_without_change(std::string_view name) const {
  const std::optional<u64> number = names_.find(name);
  return number && !std::isfinite(rows_[*number].quote.change) ? std::optional(rows_[*number].line)
                                                               : std::nullopt;
}

Setup PricesTable::as_setup(u32 name_words, Storage& storage) const {
  const Span<u64> names = storage.allocate<u64>(rows_.size() * name_words);
  const Span<Quote> quotes = storage.allocate<Quote>(rows_.size());
  std::ranges::fill(names, 0);
  for (u64 i = 0; i < rows_.size(); ++i) {
    std::ranges::copy(names_[i], reinterpret_cast<char*>(&names[i * name_words]));
    const auto [price, change] = rows_[i].quote;
    quotes[i] = {price, std::isfinite(change) ? change : 0};
  }
  return {name_words, names, quotes};
}

}  // namespace tally::portfolio_value
