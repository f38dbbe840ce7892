// The plain loop over portfolios and positions, for any kind of table.
#pragma once

#include "variants/portfolio_value/detail/names.hpp"

namespace tally::portfolio_value {

// Adds up `term(i)`, the total of position i alone, for each portfolio. A long one is summed in runs,
// or 100 million equal terms would round past the error limit.
template <class Term>
void sum_portfolios(const Input& input, Span<Total> totals, Term term) {
  constexpr u64 longest_run = 1 << 16;
  for (u64 p = 0; p < input.portfolios(); ++p) {
    Total total;
    for (u64 i = input.start(p), end = input.end(p); i < end;) {
      Total run;
      for (const u64 stop = end - i < longest_run ? end : i + longest_run; i < stop; ++i) run += term(i);
      total += run;
    }
    totals[p] = total;
  }
}

}  // namespace tally::portfolio_value
