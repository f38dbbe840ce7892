#include "variants/grid_binning/problem/catalogue.hpp"

#include "harness/api/define_problem.hpp"

namespace tally::grid_binning {
namespace {

TALLY_PROBLEM(
        .summary = "Spread weighted points over a grid of one to three dimensions",
        .params =
            {{.name = "dims", .standard = 3, .lowest = 1, .highest = most_dims, .datasets_only = true},
             {.name = "side", .standard = 256, .lowest = 2, .highest = most_cells, .datasets_only = true},
             {.name = "bits",
              .standard = 32,
              .lowest = 32,
              .highest = 64,
              .datasets_only = true,
              .step = 32}},
        .datasets = all_datasets(), .cases = all_cases(), .options = file_options(), .read = read_points,
        .write = write_points, .print = print_grid, .item_name = "points");

}  // namespace
}  // namespace tally::grid_binning
