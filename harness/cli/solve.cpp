#include "harness/solve/solve.hpp"

#include <iostream>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/machine/device.hpp"
#include "harness/matrix/values.hpp"

namespace tally::cli {

int solve(const SolveFlags& flags) {
  const Problem& problem = find_problem(flags.problem);
  const Candidates candidates = choose_variants(problem, flags.variant, flags.device.has_value(),
                                                parse_threads(flags.threads.value_or("all")));
  const Params params = file_params(problem, {}, flags.options);
  if (flags.device) {
    device::choose(*flags.device);
    device::describe();  // a device that was named must exist
  }
  const AnyData data = problem.read_several(flags.files, params);
  const Solution solution = tally::solve(problem, data, candidates);
  note("solved by " + solution.how);
  print_solution(std::cout, problem, data, solution.result, params, flags.format);
  return done;
}

}  // namespace tally::cli
