#include "harness/api/registry.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

namespace tally {
namespace {

// Function-local, because other files register during static initialisation.
auto& problems() {
  static std::map<std::string, std::unique_ptr<Problem>> all;
  return all;
}
auto& variants() {
  static std::deque<Variant> all;
  return all;
}

bool matches(const Variant& variant, const std::string& pattern) {
  if (pattern == "champion") return variant.role == Role::champion;
  if (pattern == "peer") return variant.role == Role::peer;
  if (pattern == "python") return variant.python;
  // As a glob, a name with a backslash or a bracket would not match itself.
  return pattern == variant.name || fnmatch(pattern.c_str(), variant.name.c_str(), 0) == 0;
}

}  // namespace

bool add_problem(std::unique_ptr<Problem> problem) {
  problem->summary = printable(problem->summary);
  for (AnyDataset& dataset : problem->datasets) {
    dataset.name = printable(dataset.name);
    dataset.summary = printable(dataset.summary);
  }
  for (AnyCase& spec : problem->cases) spec.name = printable(spec.name);
  const std::string name = problem->name;
  return problems().emplace(name, std::move(problem)).second;
}

bool add_variant(Variant variant, std::string_view file) {
  if (variant.name.empty()) variant.name = std::filesystem::path(file).stem();
  // Once and here, so that no table, message or results file can pass on a control character.
  for (std::string* text : {&variant.name, &variant.summary, &variant.refuses}) *text = printable(*text);
  variants().push_back(std::move(variant));
  return true;
}

std::vector<const Problem*> all_problems() {
  std::vector<const Problem*> all;
  for (const auto& entry : problems()) all.push_back(entry.second.get());
  return all;
}

std::vector<const Variant*> variants_of(const Problem& problem) {
  std::vector<const Variant*> found;
  std::set<std::string> names;
  std::set<Backend> with_champion;
  for (const Variant& variant : variants()) {
    if (variant.problem != problem.name) continue;
    if (!names.insert(variant.name).second) {
      throw std::logic_error(problem.name + " has two variants named " + variant.name);
    }
    if (variant.role == Role::champion && !with_champion.insert(variant.backend).second) {
      throw std::logic_error(problem.name + " has two " + name_of(variant.backend) + " champions");
    }
    found.push_back(&variant);
  }
  std::ranges::sort(found, {}, [](const Variant* v) { return std::tie(v->backend, v->name); });
  return found;
}

const Variant* champion_of(std::string_view problem, Backend backend) {
  for (const Variant& variant : variants()) {
    if (variant.problem == problem && variant.backend == backend && variant.role == Role::champion)
      return &variant;
  }
  return nullptr;
}

const Problem& find_problem(std::string_view name) {
  const auto found = problems().find(std::string(name));
  if (found == problems().end()) throw InputError(unknown_name("problem", name, names_of(all_problems())));
  return *found->second;
}

bool is_keyword(std::string_view pattern) {
  return pattern == "champion" || pattern == "peer" || pattern == "python";
}

std::vector<const Variant*> select_variants(const Problem& problem,
                                            const std::vector<std::string>& patterns) {
  std::vector<const Variant*> found = variants_of(problem);
  const bool from_all =
      std::ranges::all_of(patterns, [](const std::string& word) { return word.starts_with('!'); });
  std::erase_if(found, [&](const Variant* variant) {
    bool wanted = from_all && !(variant->python && variant->role == Role::peer);
    for (const std::string& pattern : patterns) {
      if (pattern.starts_with('!') && matches(*variant, pattern.substr(1))) return true;
      wanted = wanted || matches(*variant, pattern);
    }
    return !wanted;
  });
  return found;
}

void check_variant_patterns(const std::vector<const Problem*>& among,
                            const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    // A keyword may match nothing: a build without CUDA can have no peer.
    bool matched = is_keyword(pattern) || pattern.starts_with('!');
    std::set<std::string> known;
    for (const Problem* problem : among) {
      for (const Variant* variant : variants_of(*problem)) {
        matched = matched || matches(*variant, pattern);
        known.insert(variant->name);
      }
    }
    if (!matched) throw InputError(unknown_name("variant", pattern, {known.begin(), known.end()}));
  }
}

Tuning standard_tuning(const Variant& variant) {
  Tuning tuning;
  for (const Tunable& tunable : variant.tunables) tuning[tunable.name] = tunable.standard;
  return tuning;
}

const char* name_of(Backend backend) { return backend == Backend::cpu ? "cpu" : "cuda"; }

const char* name_of(Summing sums) {
  return sums == Summing::exact ? "exact" : sums == Summing::float32 ? "float32" : "float64";
}

}  // namespace tally
