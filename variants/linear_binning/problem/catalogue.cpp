#include "variants/linear_binning/problem/catalogue.hpp"

#include "harness/api/define_problem.hpp"

namespace tally::linear_binning {
namespace {

TALLY_PROBLEM(.summary = "Spread float32 samples over grid points with linear weights",
              .size_step = sizeof(float), .params = {{"bins", 4001, fewest_bins, most_bins}},
              .datasets = all_datasets(), .cases = all_cases(), .options = file_options(),
              .read = read_samples, .write = write_samples, .print = print_bins);

}  // namespace
}  // namespace tally::linear_binning
