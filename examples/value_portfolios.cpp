// Builds a table of prices once, and values two portfolios with it on the CPU, from C++.

#include <cstdlib>
#include <iostream>
#include <tallybench/tallybench.hpp>
#include <vector>

int main() try {
  const auto name = tallybench::pad_name<8>;
  const std::vector listed = {name("AAPL"), name("MSFT")};
  const std::vector<tallybench::Quote> quotes = {{.price = 200, .change = 2}, {.price = 400, .change = -1}};
  tallybench::Table<8> table(tallybench::Context::cpu(), listed, quotes);

  // The first portfolio has positions 0 and 1, and the second 2 and 3.
  const std::vector names = {name("AAPL"), name("MSFT"), name("MSFT"), name("UNKNOWN")};
  const std::vector<double> weights = {10, 5, 1, 3};
  const std::vector<std::uint64_t> offsets = {0, 2, 4};
  std::vector<tallybench::Total> totals(2);
  table.portfolio_value(names, weights, offsets, totals);

  for (const auto& total : totals)
    std::cout << "value " << total.value << ", change " << total.change << ", missing " << total.missing
              << '\n';
  const bool right =
      totals[0].value == 4000 && totals[0].change == 15 && totals[1].value == 400 && totals[1].missing == 1;
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const tallybench::Error& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
