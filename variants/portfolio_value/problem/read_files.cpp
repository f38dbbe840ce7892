// A user's holdings and prices, as the problem's columns. docs/tables.md has the rules.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "datasets/formats/encoding.hpp"
#include "harness/api/errors.hpp"
#include "variants/portfolio_value/problem/holdings_table.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::Table;
using datasets::WantedColumn;

const datasets::Words tickers = {"ticker", "symbol"};

const WantedColumn names = {.holds = "names",
                            .option = "--name-column",
                            .usual = {tickers, {"name"}},
                            .harmless = {"holding", "stock", "security", "company", "instrument", "asset"}};
const WantedColumn weights = {
    .holds = "weights",
    .option = "--weight-column",
    .usual = {{"quantity", "qty", "shares"}, {"weight"}},
    .harmless = {"holding", "held", "owned", "number", "no", "of", "share", "total", "current", "portfolio",
                 "index", "units", "long", "net", "assets", "nav"},
    .numeric = true};
const WantedColumn portfolios = {.holds = "portfolios",
                                 .option = "--portfolio-column",
                                 .usual = {{"portfolio"}},
                                 .harmless = {"id", "name", "number", "no", "code"},
                                 .optional = true};
const WantedColumn prices = {.holds = "prices",
                             .option = "--price-column",
                             .usual = {{"price"}},
                             .harmless = {"last", "latest", "current", "close", "closing", "intraday",
                                          "market", "stock", "share", "unit", "per"},
                             .numeric = true};
const WantedColumn changes = {.holds = "changes",
                              .option = "--change-column",
                              .usual = {{"change", "chg", "chng"}},
                              .harmless = {"net", "last", "price", "day", "daily", "today", "s"},
                              .telling = "price",  // a broker's "Day Change" may be the whole position's
                              .numeric = true,
                              .optional = true};
const WantedColumn currencies = {.holds = "currencies",
                                 .usual = {{"currency", "ccy"}},
                                 .harmless = {"price", "code", "local", "trading", "quote"},
                                 .optional = true};

WantedColumn as_given(WantedColumn column, const Params& params) {
  const std::string* const given = text_param(params, column.option.substr(2));
  if (given == nullptr) return column;
  column.given = datasets::trim_cell(*given);
  if (column.given.empty() && !column.optional)
    throw InputError(column.option + " takes the heading of a column");
  // The two files come from different places, so one may have the given names and the other usual ones.
  if (column.holds != names.holds) column.usual.clear();
  return column;
}

// What neither file shows alone.
void check_together(const Table& held, const HoldingsTable& holdings, const Table& priced,
                    const PricesTable& quotes) {
  const std::string& one = held.heading(HoldingsTable::name_column);
  const std::string& other = priced.heading(PricesTable::name_column);
  const bool same_kind = datasets::words_of(one) == datasets::words_of(other) ||
                         (datasets::has_word(one, tickers) && datasets::has_word(other, tickers));
  if (!same_kind && !holdings.find_name([&](std::string_view name) { return quotes.has(name); })) {
    throw InputError(
        fmt::format("no name under {} in {} has a price under {} in {}; choose a kind of name that both have "
                    "with --name-column",
                    excerpt(one), held.name(), excerpt(other), priced.name()));
  }
  if (!quotes.lacks_changes()) return;
  if (const auto name =
          holdings.find_name([&](std::string_view n) { return quotes.line_without_change(n).has_value(); })) {
    throw InputError(fmt::format(
        "{}: {} is held, and its change is no number or gives no finite amount; fill it in, or add "
        "--change-column '' for no changes",
        priced.where(*quotes.line_without_change(*name), PricesTable::change_column), excerpt(*name)));
  }
}

// The files' text is freed on return, before the columns are copied into place.
std::pair<HoldingsTable, PricesTable> read_tables(const std::string& holdings_path, const Params& params) {
  const std::string* const prices_path = text_param(params, "prices");
  if (prices_path == nullptr) throw InputError("portfolio_value needs a table of prices: add --prices FILE");
  if (*prices_path == "-" && holdings_path == "-")
    throw InputError("the holdings and the prices cannot both be standard input");
  const char decimal_mark = datasets::given_decimal_mark(params);
  const WantedColumn named = as_given(names, params);

  const datasets::File holdings_text = datasets::read_table_text(open_file(holdings_path), params);
  Table held(holdings_text, {named, as_given(weights, params), as_given(portfolios, params)});
  const datasets::File prices_text = datasets::read_table_text(open_file(*prices_path), params);
  Table priced(prices_text, {named, as_given(prices, params), as_given(changes, params), currencies});
  if (!named.given.empty() && !datasets::is_headed(held.heading(HoldingsTable::name_column), named.given) &&
      !datasets::is_headed(priced.heading(PricesTable::name_column), named.given)) {
    throw InputError(
        fmt::format("--name-column: neither {} nor {} has a column {}{}", held.name(), priced.name(),
                    excerpt(named.given),
                    datasets::advice_on_encoding(fmt::format("{}{}", fmt::join(held.header().fields, ""),
                                                             fmt::join(priced.header().fields, "")))));
  }
  PricesTable quotes(priced, decimal_mark);
  HoldingsTable holdings(held, quotes, params);
  if (holdings.holds_shares()) quotes.count_in_money();
  check_together(held, holdings, priced, quotes);
  return {std::move(holdings), std::move(quotes)};
}

}  // namespace

std::vector<OptionSpec> file_options() {
  return {
      {"prices", "FILE", "The table of names, prices and perhaps changes"},
      {"name-column", "NAME", "The heading of the names in either file (default: ticker, symbol or name)"},
      {"weight-column", "NAME", "The heading of the shares or weights (default: quantity, shares or weight)"},
      {"portfolio-column", "NAME", "The heading of the portfolios, or '' for none (default: portfolio)"},
      {"price-column", "NAME", "The heading of the prices (default: price)"},
      {"change-column", "NAME", "The heading of the changes, or '' for none (default: change)"},
      {"exact-ids", "", "Keep portfolios apart whose ids differ only in case, blanks or a full stop", 0},
      datasets::last_row_option(),
      datasets::decimal_option(),
      datasets::encoding_option()};
}

Data read_files(const std::string& holdings_path, const Params& params) {
  auto [holdings, quotes] = read_tables(holdings_path, params);
  Data data;
  data.setup = quotes.as_setup(std::max(holdings.name_words(), quotes.name_words()), data.storage);
  std::move(holdings).move_to(data);
  return data;
}

}  // namespace tally::portfolio_value
