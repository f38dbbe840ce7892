#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <iostream>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/matrix/plan.hpp"
#include "harness/run/verification.hpp"

namespace tally::cli {
namespace {

bool matches(const AnyCase& spec, const std::string& pattern) {
  return fnmatch(pattern.c_str(), spec.name.c_str(), 0) == 0;
}

void check_case_patterns(const std::vector<const Problem*>& problems, const VerifyFlags& flags) {
  for (const std::string& pattern : flags.cases) {
    Words known;
    bool matched = false;
    for (const Problem* problem : problems) {
      for (const AnyCase& spec : problem->cases) {
        known.push_back(spec.name + (spec.large && !flags.large ? " (with --large)" : ""));
        matched = matched || (matches(spec, pattern) && (flags.large || !spec.large));
      }
    }
    if (!matched) throw InputError(unknown_name("case", pattern, known));
  }
}

std::vector<const AnyCase*> select_cases(const Problem& problem, const VerifyFlags& flags) {
  std::vector<const AnyCase*> cases;
  for (const AnyCase& spec : problem.cases) {
    const bool named =
        std::ranges::any_of(flags.cases, [&](const std::string& pattern) { return matches(spec, pattern); });
    if ((named || flags.cases.empty()) && (flags.large || !spec.large)) cases.push_back(&spec);
  }
  return cases;
}

std::string describe(const Verdict& verdict) {
  if (const Json& outcome = verdict.failure.is_null() ? verdict.bar() : verdict.failure; !outcome.is_null()) {
    return outcome.at("status").get<std::string>() + ": " + outcome.at("reason").get<std::string>();
  }
  std::string words = fmt::format("ok: {} {}", verdict.passed, verdict.passed == 1 ? "case" : "cases");
  for (const auto& [name, why] : verdict.left_out) words += fmt::format("\n    left out {}: {}", name, why);
  return words;
}

}  // namespace

int verify(const VerifyFlags& flags) {
  const std::vector<const Problem*> problems = select_problems(flags.problems);
  check_variant_patterns(problems, flags.variants);
  check_case_patterns(problems, flags);
  const Gpu gpu = probe_gpu(flags.gpu);

  int passed = 0;
  int failed = 0;
  int skipped = 0;
  for (const Problem* problem : problems) {
    const std::vector<const AnyCase*> cases = select_cases(*problem, flags);
    if (cases.empty()) continue;
    std::vector<Entrant> entrants;
    for (const Variant* variant : select_variants(*problem, flags.variants))
      entrants.push_back({variant, standard_tuning(*variant)});
    const std::vector<Verdict> verdicts = verify_entrants(*problem, entrants, cases, gpu, flags.timeout);
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      ++(!verdicts[i].failure.is_null() ? failed : verdicts[i].passed != 0 ? passed : skipped);
      std::cout << fmt::format("{:<36} {}\n", problem->name + "/" + entrants[i].variant->name,
                               describe(verdicts[i]));
    }
  }
  std::cout << fmt::format("{} passed, {} failed, {} skipped\n", passed, failed, skipped);
  return failed == 0 ? done : variant_failed;
}

}  // namespace tally::cli
