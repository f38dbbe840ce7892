// Turns a user's holdings and prices into the problem's input. docs/tables.md has the rules.

#include "datasets/tables/cells.hpp"
#include "datasets/tables/options.hpp"
#include "variants/portfolio_value/problem/table_checks.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::reject;
using datasets::Table;
using datasets::WantedColumn;

const WantedColumn names = {.contents = "names",
                            .option = "--name-column",
                            .synonyms = {ticker_words, {"name"}},
                            .qualifiers = {"holding", "stock", "security", "company", "instrument", "asset"}};
const WantedColumn weights = {
    .contents = "weights",
    .option = "--weight-column",
    .synonyms = {share_words, {"weight"}},
    .qualifiers = {"holding", "held", "owned", "number", "no", "of", "share", "total", "current", "portfolio",
                   "index", "units", "long", "net", "assets", "nav"},
    .numeric = true};
const WantedColumn portfolios = {.contents = "portfolios",
                                 .option = "--portfolio-column",
                                 .synonyms = {{"portfolio"}},
                                 .qualifiers = {"id", "name", "number", "no", "code"},
                                 .optional = true};
const WantedColumn prices = {.contents = "prices",
                             .option = "--price-column",
                             .synonyms = {{"price"}},
                             .qualifiers = {"last", "latest", "current", "close", "closing", "intraday",
                                            "market", "stock", "share", "unit", "per"},
                             .numeric = true};
const WantedColumn changes = {
    .contents = "changes",
    .option = "--change-column",
    .synonyms = {{"change", "chg", "chng"}, {"+"}},
    .qualifiers = {"net", "last", "price", "day", "daily", "today", "s", "+", "±"},
    .best_qualifier = "price",  // a broker's "Day Change" may be the whole position's
    .numeric = true,
    .optional = true};
const WantedColumn currencies = {
    .contents = "currencies",
    .synonyms = {{"currency", "ccy", "curr", "cur", "währung", "kurswährung", "waehrung", "devise", "divisa",
                  "moeda", "moneda", "valuta", "waluta", "валюта", "通貨", "货币", "币种"}},
    .qualifiers = {"price", "code", "local", "trading", "quote"},
    .optional = true};

WantedColumn with_option(WantedColumn column, const Params& params) {
  const std::string* const given = text_param(params, column.option.substr(2));
  if (given == nullptr) return column;
  column.given = datasets::trim(*given);
  if (column.given.empty() && !column.optional) reject("{} takes the heading of a column", column.option);
  // The files may come from different sources, so --name-column need only match in one of them.
  if (column.option != names.option) column.synonyms.clear();
  return column;
}

// Without a known heading, the currencies are in the column nearest to the prices that mostly has such codes.
datasets::Header header_of_prices(const datasets::File& file, const WantedColumn& named,
                                  const Params& params) {
  WantedColumn currency = currencies;
  const bool given = params.contains("currency-column");
  if (given) currency.option = "--currency-column";
  datasets::Header header =
      find_header(file, {named, with_option(prices, params), with_option(changes, params),
                         given ? with_option(currency, params) : currency});
  std::optional<std::size_t>& position = header.positions[PricesTable::currency_column];
  if (given || position) return header;
  const std::size_t price = *header.positions[PricesTable::price_column];
  std::vector<i64> majority(header.used_width);
  for (datasets::Rows row = header.body.ahead();
       row.next() && row.line() < header.line + datasets::max_title_rows;) {
    if (row.width() < majority.size() || !datasets::is_number(row.fields()[price])) continue;
    for (std::size_t i = 0; i < majority.size(); ++i)
      majority[i] += datasets::is_currency(row.fields()[i])  ? 1
                     : datasets::is_missing(row.fields()[i]) ? 0
                                                             : -1;
  }
  majority[*header.positions[PricesTable::name_column]] = 0;  // cash may be named by its currency
  for (std::size_t i = 0; i < majority.size(); ++i) {
    if (majority[i] > 0 && (!position || i + *position <= 2 * price)) position = i;
  }
  return header;
}

// The files' text is freed on return, before the columns are copied into place.
std::pair<HoldingsTable, PricesTable> read_tables(const std::string& holdings_path, const Params& params) {
  const std::string* const prices_path = text_param(params, "prices");
  if (prices_path == nullptr) reject("portfolio_value needs a table of prices: add --prices FILE");
  if (*prices_path == "-" && holdings_path == "-")
    reject("the holdings and the prices cannot both be standard input");
  const char decimal_mark = datasets::given_decimal_mark(params);
  const WantedColumn named = with_option(names, params);

  const datasets::File holdings_text = datasets::load_table_file(open_file(holdings_path), params);
  Table held(
      holdings_text,
      find_header(holdings_text, {named, with_option(weights, params), with_option(portfolios, params)}),
      params);
  const datasets::File prices_text = datasets::load_table_file(open_file(*prices_path), params);
  Table priced(prices_text, header_of_prices(prices_text, named, params), params);
  if (!named.given.empty() && !datasets::heading_is(held.heading(HoldingsTable::name_column), named.given) &&
      !datasets::heading_is(priced.heading(PricesTable::name_column), named.given)) {
    const std::string headings =
        fmt::format("{}{}", fmt::join(held.header().fields, ""), fmt::join(priced.header().fields, ""));
    reject("--name-column: neither {} nor {} has a column {}{}", held.name(), priced.name(),
           excerpt(named.given), datasets::advice_on_encoding(headings));
  }
  if (!params.contains("change-column")) refuse_change_of_position(priced);
  PricesTable quotes(priced, decimal_mark);
  HoldingsTable holdings(held, quotes, params);
  if (!params.contains("weight-column")) refuse_weights_beside_units(held);
  refuse_unsigned_shorts(held);
  if (holdings.holds_shares()) quotes.convert_changes_to_money();
  check_together(held, holdings, priced, quotes);
  return {std::move(holdings), std::move(quotes)};
}

}  // namespace

std::vector<OptionSpec> file_options() {
  return datasets::with_table_options(
      {{"prices", "FILE", "The table of names, prices and perhaps changes"},
       {"name-column", "NAME", "The heading of the names in either file (default: ticker, symbol or name)"},
       {"weight-column", "NAME",
        "The heading of the shares or weights (default: quantity, shares or weight)"},
       {"portfolio-column", "NAME", "The heading of the portfolios, or '' for none (default: portfolio)"},
       {"price-column", "NAME", "The heading of the prices (default: price)"},
       {"change-column", "NAME", "The heading of the changes, or '' for none (default: change)"},
       {"currency-column", "NAME", "The heading of the prices' currencies, or '' if they are all in one"},
       {"exact-ids", "", "Keep portfolios apart whose ids differ only in case, blanks or a full stop", 0}});
}

Data read_files(const std::string& holdings_path, const Params& params) {
  auto [holdings, quotes] = read_tables(holdings_path, params);
  Data data;
  data.setup = quotes.as_setup(std::max(holdings.name_words(), quotes.name_words()), data.storage);
  std::move(holdings).move_to(data);
  return data;
}

}  // namespace tally::portfolio_value
