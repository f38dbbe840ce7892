#include "variants/linear_binning/catalogue.hpp"

#include "harness/api/define_problem.hpp"

namespace tally::linear_binning {
namespace {

TALLY_PROBLEM(.summary = "Spread float32 samples over grid points with linear weights",
              .size_step = sizeof(float), .params = {{"bins", 4001, fewest_bins, most_bins}},
              .datasets = all_datasets(), .cases = all_cases(),
              .options = {{"bins", "N", "Grid points, at 0 to N-1 (default 4001)"},
                          {"range", "LO HI|auto",
                           "Map this range of values, or the finite extremes, onto the grid", 2, "auto"},
                          {"format", "f32|text",
                           "How the file is stored (default: f32 if it is named so, else text)"}},
              .read = read_samples, .write = write_samples, .print = print_bins);

}  // namespace
}  // namespace tally::linear_binning
