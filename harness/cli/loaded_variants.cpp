// What --load means for the choice of problems and variants.

#include <algorithm>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/python/load.hpp"

namespace tally::cli {

void load_python_variants(RunFlags& flags, const Words& others) {
  std::vector<const Variant*> loaded = python::load_variants(flags.load);
  if (loaded.empty()) return;
  const Variant& first = *loaded.front();
  if (flags.problems.empty()) {
    for (const Variant* variant : loaded) flags.problems.push_back(variant->problem);
  }
  std::erase_if(loaded, [&](const Variant* variant) {
    return std::ranges::count(flags.problems, variant->problem) == 0;
  });
  if (loaded.empty())
    throw InputError(first.name + " is a variant of " + first.problem + ", which --problem leaves out");

  const auto is_chosen = [&](const Variant* variant) {
    return std::ranges::count(select_variants(find_problem(variant->problem), flags.variants), variant) != 0;
  };
  if (flags.variants.empty()) {
    flags.variants = others;
  } else if (std::ranges::any_of(loaded, is_chosen)) {
    return;
  }
  for (const Variant* variant : loaded) flags.variants.push_back(variant->name);
}

}  // namespace tally::cli
