// What --load means for the choice of problems and variants.

#include <algorithm>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/python/load.hpp"

namespace tally::cli {

void load_python_variants(const Words& files, Selection& selection, const Words& others) {
  Words& patterns = selection.flags.variants;
  std::vector<const Variant*> loaded = python::load_variants(files);
  if (loaded.empty()) return;
  const Variant& first = *loaded.front();
  if (selection.problems.empty()) {
    for (const Variant* variant : loaded) selection.problems.push_back(variant->problem);
  }
  std::erase_if(loaded, [&](const Variant* variant) {
    return std::ranges::count(selection.problems, variant->problem) == 0;
  });
  if (loaded.empty())
    throw InputError(first.name + " is a variant of " + first.problem + ", which --problem leaves out");

  const auto is_chosen = [&](const Variant* variant) {
    return std::ranges::count(select_variants(find_problem(variant->problem), patterns), variant) != 0;
  };
  if (patterns.empty()) {
    patterns = others;
  } else if (std::ranges::any_of(loaded, is_chosen)) {
    return;
  }
  for (const Variant* variant : loaded) patterns.push_back(variant->name);
}

}  // namespace tally::cli
