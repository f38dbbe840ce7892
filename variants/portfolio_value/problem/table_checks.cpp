#include "variants/portfolio_value/problem/table_checks.hpp"

#include "datasets/tables/formatted_number.hpp"

namespace tally::portfolio_value {

using datasets::has_word;
using datasets::reject;
using datasets::Table;

void refuse_change_of_position(const Table& priced) {
  const std::string heading = priced.heading_and_units(PricesTable::change_column);
  const bool daily_money =
      has_word(heading, {"day", "daily", "today"}) && !datasets::mentions_percent(heading);
  const auto is_shares = [](const std::string& other) { return has_word(other, share_words); };
  if (!daily_money || has_word(heading, {"price"}) || std::ranges::none_of(priced.header().fields, is_shares))
    return;
  reject(
      "{}: {} may be the change of a whole position; give --change-column the heading of one share's, or of "
      "a percentage",
      priced.name(), excerpt(heading));
}

void refuse_weights_beside_units(const Table& held) {
  if (!has_word(held.heading(HoldingsTable::weight_column), {"weight"})) return;
  static const datasets::Words units = datasets::words_of("units position nominal holding held share count");
  const auto is_unit = [](const std::string& word) { return datasets::is_among(word, units); };
  const datasets::Header& header = held.header();
  const auto columns =
      datasets::count_cells(header.body.ahead(), header.used_width, datasets::max_title_rows);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const datasets::Words words = datasets::words_of(header.fields[i]);
    if (columns[i].numbers != 0 && !words.empty() && std::ranges::all_of(words, is_unit))
      reject("{}: {} could hold the shares; choose with --weight-column", held.name(),
             excerpt(header.fields[i]));
  }
}

void refuse_unsigned_shorts(const Table& held) {
  for (std::size_t i = 0; i < held.header().used_width; ++i) {
    if (!has_word(held.header().fields[i], {"side", "direction", "long", "position"})) continue;
    for (datasets::Chunk rows = held.as_one_chunk(); rows.next();) {
      if (!datasets::equal_ignoring_case(rows.row().fields()[i], "short")) continue;
      const auto number = datasets::parse_formatted_number(rows.cell(HoldingsTable::weight_column));
      if (number.with_point > 0 || number.with_comma > 0)
        rows.refuse(HoldingsTable::weight_column, "the position is short, so make its quantity negative");
    }
  }
}

void check_together(const Table& held, const HoldingsTable& holdings, const Table& priced,
                    const PricesTable& quotes) {
  const std::string& one = held.heading(HoldingsTable::name_column);
  const std::string& other = priced.heading(PricesTable::name_column);
  const bool same_kind = datasets::words_of(one) == datasets::words_of(other) ||
                         (has_word(one, ticker_words) && has_word(other, ticker_words));
  if (!same_kind && !holdings.find_name([&](std::string_view name) { return quotes.has(name); })) {
    reject(
        "no name under {} in {} has a price under {} in {}; choose a kind of name that both have "
        "with --name-column",
        excerpt(one), held.name(), excerpt(other), priced.name());
  }
  if (!quotes.lacks_changes()) return;
  if (const auto name =
          holdings.find_name([&](std::string_view n) { return quotes.line_without_change(n).has_value(); })) {
    reject(
        "{}: {} is held, and its change is no number or gives no finite amount; fill it in, or add "
        "--change-column '' for no changes",
        priced.where(*quotes.line_without_change(*name), PricesTable::change_column), excerpt(*name));
  }
}

}  // namespace tally::portfolio_value
