#include "harness/solve/solve.hpp"

#include <iostream>
#include <set>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/machine/device.hpp"
#include "harness/python/load.hpp"

namespace tally::cli {

void set_tuning(Candidates& candidates, const Sweeps& given) {
  std::vector<const Variant*> all = candidates.variants;
  if (candidates.gpu_champion != nullptr) all.push_back(candidates.gpu_champion);
  std::set<std::string> known;
  for (const Variant* variant : all) {
    for (const Tunable& tunable : variant->tunables) known.insert(tunable.name);
    const std::vector<Tuning> tunings = tunings_of(*variant, given);
    if (tunings.size() > 1) throw InputError("solve takes one value for each tunable");
    candidates.tunings[variant] = tunings.front();
  }
  for (const auto& [name, values] : given) {
    if (!known.contains(name)) throw InputError(unknown_name("tunable", name, {known.begin(), known.end()}));
  }
  if (given.empty()) return;
  // Only a variant that the values apply to may run.
  const auto is_untouched = [&](const Variant* variant) {
    return std::ranges::none_of(variant->tunables,
                                [&](const Tunable& each) { return given.contains(each.name); });
  };
  std::erase_if(all, is_untouched);
  candidates = {.variants = all, .threads = candidates.threads, .tunings = candidates.tunings};
}

int solve(const SolveFlags& flags) {
  const Problem& problem = find_problem(flags.problem);
  // Only if a Python variant is wanted, since starting Python takes longer than a short file does.
  std::optional<std::string> name = flags.variant;
  if (!flags.load.empty() || (name && select_variants(problem, {*name}).empty())) {
    for (const Variant* loaded : python::load_variants(flags.load)) {
      if (loaded->problem != problem.name)
        throw InputError(loaded->name + " is a variant of " + loaded->problem);
      name = name.value_or(loaded->name);
    }
  }
  Candidates candidates =
      choose_variants(problem, name, flags.device.has_value(), parse_threads(flags.threads.value_or("all")));
  set_tuning(candidates, flags.tuning);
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
