// The problems and variants that the program was linked with.
#pragma once

#include <string>
#include <vector>

#include "harness/api/problem.hpp"

namespace tally {

// By name.
std::vector<const Problem*> all_problems();

// CPU before CUDA, then by name. Throws std::logic_error if two share a name, or a back end has two
// champions.
std::vector<const Variant*> variants_of(const Problem& problem);

// Null if there is none.
const Variant* champion_of(std::string_view problem, Backend backend);

// Throws InputError, which lists the known names.
const Problem& find_problem(std::string_view name);

// Whether a pattern is `champion`, `peer` or `python`, which name kinds of variant.
bool is_keyword(std::string_view pattern);

// The problem's variants that match a glob or a keyword, and no pattern that has `!` in front. If all
// patterns have that, or there is none, it starts from every variant but the Python peers, which are many and
// slow.
std::vector<const Variant*> select_variants(const Problem& problem, const std::vector<std::string>& patterns);

// Throws InputError for a pattern that matches no variant of any of the problems.
void check_variant_patterns(const std::vector<const Problem*>& among,
                            const std::vector<std::string>& patterns);

Tuning standard_tuning(const Variant& variant);
const char* name_of(Backend backend);
const char* name_of(Summing sums);

// The names of a list of things, or of pointers to things, that have a `name`.
template <class Range>
std::vector<std::string> names_of(const Range& things) {
  std::vector<std::string> names;
  for (const auto& thing : things) {
    if constexpr (requires { thing->name; }) {
      names.emplace_back(thing->name);
    } else {
      names.emplace_back(thing.name);
    }
  }
  return names;
}

}  // namespace tally
