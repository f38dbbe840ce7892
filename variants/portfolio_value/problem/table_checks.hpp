// Refuses holdings and prices that can be read, but would give a wrong value. All throw InputError.
#pragma once

#include "variants/portfolio_value/problem/holdings_table.hpp"

namespace tally::portfolio_value {

// Default headings.
inline const datasets::Words ticker_words = {"ticker", "symbol"};
inline const datasets::Words share_words = {"quantity", "qty", "shares"};

// In a broker's list of positions, the day's change in money may be that of all the shares.
void refuse_change_of_position(const datasets::Table& priced);

// Shares beat weights, and a heading such as "Units" may hold them.
void refuse_weights_beside_units(const datasets::Table& held);

// A column such as "Side" may say that a positive quantity is owed.
void refuse_unsigned_shorts(const datasets::Table& held);

// Checks for errors that show only when the two files are compared.
void check_together(const datasets::Table& held, const HoldingsTable& holdings, const datasets::Table& priced,
                    const PricesTable& quotes);

}  // namespace tally::portfolio_value
