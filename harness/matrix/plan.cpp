#include "harness/matrix/plan.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "harness/api/registry.hpp"
#include "harness/matrix/matrix_file.hpp"

namespace tally {
namespace {

bool sets_an_axis(const Axes& flags) {
  return !flags.datasets.empty() || !flags.params.empty() || !flags.sizes.empty() || !flags.feeds.empty() ||
         !flags.threads.empty() || !flags.tuning.empty();
}

// A flag such as --dataset selects the problems that accept it. If none does, the first one's error is
// thrown.
std::vector<const Problem*> problems_that_accept_flags(const Selection& selection) {
  std::vector<const Problem*> suited;
  std::string first_complaint;
  Axes axes = selection.flags;
  axes.variants.clear();
  for (const Problem* problem : select_problems(selection.problems)) {
    try {
      expand({"", problem, axes}, selection.input);
      suited.push_back(problem);
    } catch (const InputError& error) {
      if (!selection.problems.empty()) throw;
      if (first_complaint.empty()) first_complaint = error.what();
    }
  }
  if (suited.empty()) throw InputError(first_complaint);
  return suited;
}

// The other ways in which a user's data can arrive, which the advice compares. Rivals get a short budget,
// since their time matters only if they win.
std::vector<Group> other_feeds(const Problem& problem, bool streams) {
  constexpr double rival_seconds = 1;
  constexpr double rival_refine_seconds = 0.1;
  Axes champions;
  champions.variants = {"champion"};
  champions.feeds = {"copy", "pinned_ring"};
  if (streams) champions.feeds.insert(champions.feeds.end(), {"file_mmap", "file_parallel"});
  Axes rivals;
  rivals.feeds = champions.feeds;
  rivals.budget = rival_seconds;
  rivals.refine = rival_refine_seconds;
  return {{"", &problem, champions}, {"", &problem, rivals}};
}

// Keeps the first of equal cells, and makes those that share an input adjacent.
std::vector<Cell> deduplicated_by_input(const std::vector<Cell>& cells) {
  std::set<std::string> names;
  std::vector<std::vector<Cell>> by_input;
  for (const Cell& cell : cells) {
    if (!names.insert(cell.name()).second) continue;
    const auto same = std::ranges::find_if(by_input, [&](const std::vector<Cell>& others) {
      return others.front().problem == cell.problem && others.front().input == cell.input;
    });
    (same == by_input.end() ? by_input.emplace_back() : *same).push_back(cell);
  }
  std::vector<Cell> ordered;
  for (const Problem* problem : all_problems()) {
    for (const auto& together : by_input) {
      if (together.front().problem == problem)
        ordered.insert(ordered.end(), together.begin(), together.end());
    }
  }
  return ordered;
}

}  // namespace

std::vector<const Problem*> select_problems(const Words& names) {
  if (names.empty()) return all_problems();
  std::vector<const Problem*> problems;
  for (const std::string& name : names) {
    if (const Problem* problem = &find_problem(name); std::ranges::count(problems, problem) == 0)
      problems.push_back(problem);
  }
  return problems;
}

Plan make_plan(const Selection& selection) {
  const Axes& flags = selection.flags;
  const std::vector<const Problem*> problems = problems_that_accept_flags(selection);
  check_variant_patterns(problems, flags.variants);

  const bool changed = sets_an_axis(flags) || selection.input;
  const std::string matrix = selection.matrix.empty() && !changed ? "quick" : selection.matrix;
  std::vector<Group> groups;
  if (matrix.empty()) {
    for (const Problem* problem : problems) groups.push_back({"", problem, {}});
    if (selection.input && flags.feeds.empty())
      std::ranges::move(other_feeds(*problems.front(), selection.input_streams), std::back_inserter(groups));
  } else {
    groups = read_matrix(matrix);
  }

  std::vector<Cell> cells;
  for (Group& group : groups) {
    expand(group);  // reports errors in the file, even in an axis that a flag replaces
    if (std::ranges::count(problems, group.problem) == 0) continue;
    group.axes.override_with(flags);
    // The flag narrows a group. Where the group names no variants, it also brings in Python peers by name.
    Words patterns = flags.variants;
    if (std::ranges::all_of(patterns, [](const std::string& word) { return word.starts_with('!'); })) {
      patterns.emplace_back("*");
    } else if (group.axes.variants.empty()) {
      group.axes.variants = {"*"};
    }
    std::vector<const Variant*> wanted = select_variants(*group.problem, patterns);
    std::erase_if(wanted, [&](const Variant* variant) {
      return !selection.backend.empty() && selection.backend != name_of(variant->backend);
    });
    std::ranges::copy_if(expand(group, selection.input), std::back_inserter(cells), [&](const Cell& cell) {
      return std::ranges::count(wanted, cell.config.variant) != 0;
    });
  }
  if (cells.empty()) {
    throw InputError(
        "no cell is selected: the matrix has none for these problems, variants and back end, or none of "
        "the variants takes this feed or tuning (copy and pinned_ring are for GPU variants, own for those "
        "that make their own transfers, and files for inputs of one column)");
  }
  const bool custom = changed || !flags.variants.empty() || !selection.backend.empty() || flags.budget;
  return {custom ? "custom" : printable(std::filesystem::path(matrix).filename().string()),
          deduplicated_by_input(cells)};
}

}  // namespace tally
