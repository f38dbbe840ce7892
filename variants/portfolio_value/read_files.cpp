// A user's holdings and prices, as the problem's columns. docs/tables.md has the rules.

#include <fmt/format.h>

#include "datasets/cells.hpp"
#include "datasets/number_column.hpp"
#include "harness/api/errors.hpp"
#include "variants/portfolio_value/holdings_table.hpp"
#include "variants/portfolio_value/prices_table.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::Table;
using datasets::WantedColumn;

std::optional<std::string> given_header(const Params& params, const std::string& option) {
  const std::string* const given = text_param(params, option);
  if (given == nullptr) return std::nullopt;
  const std::string_view header = datasets::trim_cell(*given);
  if (header.empty()) throw InputError("--" + option + " takes the header of a column");
  return std::string(header);
}

WantedColumn numbers_headed(std::string holds, std::vector<std::string> usual, const std::string& option,
                            const Params& params) {
  if (const auto given = given_header(params, option)) usual = {*given};
  return {.holds = std::move(holds), .names = std::move(usual), .numeric = true, .option = "--" + option};
}

// The two files come from different places, so one may have the given header and the other a usual one.
WantedColumn names_headed(const std::optional<std::string>& given) {
  WantedColumn column{.holds = "names", .names = {"ticker", "symbol", "name"}, .option = "--name-column"};
  if (given) column.names.insert(column.names.begin(), *given);
  return column;
}

// The files' text is freed on return, before the columns are copied into place.
std::pair<HoldingsTable, PricesTable> read_tables(const std::string& holdings_path, const Params& params) {
  const std::string* const prices_path = text_param(params, "prices");
  if (prices_path == nullptr) throw InputError("portfolio_value needs a table of prices: add --prices FILE");
  if (*prices_path == "-" && holdings_path == "-")
    throw InputError("the holdings and the prices cannot both be standard input");
  const char decimal_mark = datasets::given_decimal_mark(params);
  const std::optional<std::string> name_header = given_header(params, "name-column");

  Table holdings(open_file(holdings_path),
                 {names_headed(name_header),
                  numbers_headed("weights", {"weight", "quantity", "shares"}, "weight-column", params),
                  {.holds = "portfolios", .names = {"portfolio"}, .optional = true}});
  Table prices(open_file(*prices_path),
               {names_headed(name_header),
                numbers_headed("prices", {"price"}, "price-column", params),
                {.holds = "changes", .names = {"change"}, .numeric = true, .optional = true}});
  if (name_header && !datasets::is_headed(holdings.heading(HoldingsTable::name_column), *name_header) &&
      !datasets::is_headed(prices.heading(PricesTable::name_column), *name_header)) {
    throw InputError(fmt::format("--name-column: neither {} nor {} has a column {}", holdings.name(),
                                 prices.name(), excerpt(*name_header)));
  }
  return {HoldingsTable(std::move(holdings), decimal_mark), PricesTable(std::move(prices), decimal_mark)};
}

}  // namespace

std::vector<OptionSpec> file_options() {
  return {{"prices", "FILE", "The table of names, prices and perhaps changes"},
          {"name-column", "NAME", "The header of the names in either file (default: ticker, symbol or name)"},
          {"weight-column", "NAME", "The header of the weights (default: weight, quantity or shares)"},
          {"price-column", "NAME", "The header of the prices (default: price)"},
          datasets::decimal_option()};
}

Data read_files(const std::string& holdings_path, const Params& params) {
  auto [holdings, prices] = read_tables(holdings_path, params);
  Data data;
  data.setup = prices.as_setup(std::max(holdings.name_words(), prices.name_words()), data.storage);
  std::move(holdings).move_to(data);
  return data;
}

}  // namespace tally::portfolio_value
