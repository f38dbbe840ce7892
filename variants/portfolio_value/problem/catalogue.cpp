#include "variants/portfolio_value/problem/catalogue.hpp"

#include "harness/api/define_problem.hpp"

namespace tally::portfolio_value {
namespace {

TALLY_PROBLEM(.summary = "Look up each position's price by name, and sum by portfolio", .size_step = 8,
              .params = {{.name = "names",
                          .standard = 4000,
                          .lowest = 1,
                          .highest = 50'000'000,
                          .datasets_only = true}},
              .datasets = all_datasets(), .cases = all_cases(), .options = file_options(), .read = read_files,
              .write = write_files, .print = print_totals, .item_name = "positions");

}  // namespace
}  // namespace tally::portfolio_value
