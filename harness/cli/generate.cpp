#include <iostream>

#include "harness/api/registry.hpp"
#include "harness/api/replace_file.hpp"
#include "harness/cli/commands.hpp"

namespace tally::cli {

int generate(const GenerateFlags& flags) {
  const Problem& problem = find_problem(flags.problem);
  const AnyDataset& dataset = find_dataset(problem, flags.dataset);
  const Params params = dataset_params(problem, flags.params);
  const u64 size = parse_size(problem, flags.size);
  const auto write = [&](std::ostream& out) { problem.write(out, dataset.make(params, size), flags.out); };
  if (flags.out == "-") {
    write(std::cout);
  } else {
    replace_file(flags.out, write);
  }
  return done;
}

}  // namespace tally::cli
