#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <set>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/matrix/plan.hpp"
#include "harness/matrix/values.hpp"
#include "harness/record/repeat.hpp"
#include "harness/record/rows.hpp"
#include "harness/run/verification.hpp"

namespace tally::cli {
namespace {

// A value of --case: GLOB, or GLOB:N for the Nth input alone.
struct CasePattern {
  std::string glob;
  std::optional<std::size_t> input;

  explicit CasePattern(const std::string& word) : glob(word) {
    const std::size_t colon = word.rfind(':');
    if (colon == std::string::npos || word.find(']', colon) != std::string::npos)
      return;  // as in [[:alpha:]]
    glob = word.substr(0, colon);
    input =
        parse_integer("the N of --case GLOB:N", word.substr(colon + 1), 1, std::numeric_limits<int>::max()) -
        1;
  }

  bool matches(const AnyCase& spec) const { return fnmatch(glob.c_str(), spec.name.c_str(), 0) == 0; }
};

void check_case_patterns(const std::vector<const Problem*>& problems, const VerifyFlags& flags) {
  for (const std::string& word : flags.cases) {
    const CasePattern pattern(word);
    Words known;
    bool matched = false;
    for (const Problem* problem : problems) {
      for (const AnyCase& spec : problem->cases) {
        known.push_back(spec.name + (spec.large && !flags.large ? " (with --large)" : ""));
        matched = matched || (pattern.matches(spec) && (flags.large || !spec.large));
      }
    }
    if (!matched) throw InputError(unknown_name("case", pattern.glob, known));
  }
}

std::pair<std::vector<const AnyCase*>, SingleInputs> select_cases(const Problem& problem,
                                                                  const VerifyFlags& flags) {
  std::vector<const AnyCase*> cases;
  SingleInputs single;
  for (const AnyCase& spec : problem.cases) {
    if (spec.large && !flags.large) continue;
    std::set<std::optional<std::size_t>> wanted;
    for (const std::string& word : flags.cases.empty() ? Words{"*"} : flags.cases) {
      if (const CasePattern pattern(word); pattern.matches(spec)) wanted.insert(pattern.input);
    }
    if (wanted.empty()) continue;
    if (wanted.size() > 1)
      throw InputError("--case names " + spec.name + " in two ways; take one input, or all");
    cases.push_back(&spec);
    if (const auto input = *wanted.begin()) single[&spec] = *input;
  }
  return {cases, single};
}

// --tuning means the same as for `bench`, so its plan is reused. That has one cell per variant and tuning.
std::vector<Cell> tuned_cells(const VerifyFlags& flags) {
  if (flags.tuning.empty()) return {};
  Selection selection{};
  selection.problems = flags.problems;
  selection.flags.variants = flags.variants;
  selection.flags.tuning = parse_sweeps("--tuning", flags.tuning);
  return make_plan(selection).cells;
}

std::vector<VariantConfig> select_configs(const Problem& problem, const VerifyFlags& flags,
                                          const std::vector<Cell>& tuned) {
  std::vector<VariantConfig> configs;
  for (const Cell& cell : tuned) {
    if (cell.problem == &problem) configs.push_back(cell.config);
  }
  if (!tuned.empty()) return configs;
  for (const Variant* variant : select_variants(problem, flags.variants))
    configs.push_back({variant, standard_tuning(*variant)});
  return configs;
}

std::string describe(const Verdict& verdict) {
  if (const Json& outcome = verdict.failure.is_null() ? verdict.instead_of_timing() : verdict.failure;
      !outcome.is_null()) {
    return outcome.at("status").get<std::string>() + ": " + outcome.at("reason").get<std::string>();
  }
  std::string words = fmt::format("ok: {} {}", verdict.passed, verdict.passed == 1 ? "case" : "cases");
  for (const auto& [name, why] : verdict.left_out) words += fmt::format("\n    left out {}: {}", name, why);
  return words;
}

void print(const Problem& problem, const std::string& variant, const Tuning& tuning, const Verdict& verdict) {
  std::string label = problem.name + "/" + variant;
  for (const auto& [name, value] : tuning) label += fmt::format(" {}={}", name, value);
  std::cout << fmt::format("{:<36} {}\n", printable(label), describe(verdict));
  if (verdict.failure.is_null()) return;
  std::cout << traceback_of(verdict.failure) << "    repeat: "
            << printable(
                   verify_command(problem.name, variant, tuning, verdict.failed_case, verdict.failed_large))
            << '\n';
}

// Each variant that was tried, with why it could not run, or "".
using Tried = std::vector<std::pair<const Variant*, std::string>>;

// A name requires every variant of that name to have run, and a glob at least one. A keyword requires none.
void require_ran(const std::string& pattern, const Tried& tried) {
  if (is_keyword(pattern) || pattern.starts_with('!')) return;
  std::string why = "--case or --tuning leaves it out";
  bool any_ran = false;
  for (const auto& [variant, reason] : tried) {
    if (std::ranges::count(select_variants(find_problem(variant->problem), {pattern}), variant) == 0)
      continue;
    if (reason.empty()) {
      any_ran = true;
    } else if (variant->name == pattern) {
      throw Unavailable(fmt::format("{}/{} was not verified: {}", variant->problem, pattern, reason));
    } else {
      why = reason;
    }
  }
  if (!any_ran) throw Unavailable(fmt::format("--variant {} verified nothing: {}", excerpt(pattern), why));
}

}  // namespace

int verify(VerifyFlags flags) {
  load_python_variants(flags, {});
  const std::vector<const Problem*> problems = select_problems(flags.problems);
  check_variant_patterns(problems, flags.variants);
  check_case_patterns(problems, flags);
  const std::vector<Cell> tuned = tuned_cells(flags);
  const Gpu gpu = probe_gpu(flags.gpu);

  int passed = 0;
  int failed = 0;
  int skipped = 0;
  Tried tried;
  for (const Problem* problem : problems) {
    const auto [cases, single] = select_cases(*problem, flags);
    if (cases.empty()) continue;
    const std::vector<VariantConfig> configs = select_configs(*problem, flags, tuned);
    const std::vector<Verdict> verdicts =
        verify_variants(*problem, configs, cases, gpu, flags.timeout, single);
    for (std::size_t i = 0; i < configs.size(); ++i) {
      ++(!verdicts[i].failure.is_null() ? failed : verdicts[i].passed != 0 ? passed : skipped);
      const Json outcome = verdicts[i].instead_of_timing();
      tried.emplace_back(configs[i].variant,
                         outcome.is_null() ? "" : outcome.at("reason").get<std::string>());
      print(*problem, configs[i].variant->name, tuned.empty() ? Tuning{} : configs[i].tuning, verdicts[i]);
    }
  }
  std::cout << fmt::format("{} passed, {} failed, {} skipped\n", passed, failed, skipped);
  if (failed != 0) return variant_failed;
  std::cout << std::flush;  // before the error
  for (const std::string& pattern : flags.variants) require_ran(pattern, tried);
  return done;
}

}  // namespace tally::cli
