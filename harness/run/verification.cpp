#include "harness/run/verification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "harness/machine/shared_memory.hpp"
#include "harness/measure/verify.hpp"
#include "harness/record/rows.hpp"
#include "harness/run/workers.hpp"

namespace tally {
namespace {

// A large case has thousands of times the items of any other.
constexpr double large_timeout_factor = 20;

// A whole case, or one of its inputs on a fresh instance.
struct Attempt {
  PreparedCase* prepared = nullptr;
  std::optional<std::size_t> only;

  u64 longest() const { return only ? prepared->length(*only) : prepared->longest(); }
  std::string name() const { return prepared->spec->name + (only ? fmt::format(":{}", *only + 1) : ""); }
};
using Attempts = std::vector<Attempt>;

// What a worker is running. It is in shared memory, so that the supervisor can read it after a crash or a
// hang.
struct CurrentInput {
  std::size_t attempt = 0;
  std::size_t input = 0;
};

// The attempts of one variant and tuning. They run in order until one fails.
struct AttemptList {
  std::size_t config = 0;
  Attempts attempts;
  Json outcome = {};
  Attempt last = {};
  std::size_t last_input = 0;
};

void run_attempts(const Problem& problem, const std::vector<VariantConfig>& configs, double timeout_seconds,
                  std::vector<AttemptList>& all) {
  const auto current = make_shared_across_fork<CurrentInput>();
  const auto job = [&](std::size_t index, const Heartbeat& heartbeat) {
    Json left_out = Json::object();
    for (std::size_t i = 0; i < all[index].attempts.size(); ++i) {
      const auto& [prepared, only] = all[index].attempts[i];
      *current = {i, only.value_or(0)};
      try {
        verify(problem, configs[all[index].config], *prepared, heartbeat, only,
               [&](std::size_t input) { current->input = input; });
      } catch (const Unavailable& error) {
        left_out[prepared->spec->name] = error.what();
      }
    }
    return Json{{"status", "ok"}, {"left_out", left_out}};
  };
  std::vector<const Variant*> variants;
  variants.reserve(all.size());
  for (const AttemptList& list : all) variants.push_back(configs[list.config].variant);
  run_variants(variants, timeout_seconds, job, [&](std::size_t index, const Json& outcome) {
    AttemptList& list = all[index];
    list.outcome = outcome;
    // Only a failed worker has stopped. The indices are clamped, since the variant may have overwritten them.
    if (!is_failure(outcome)) return;
    list.last = list.attempts[std::min(current->attempt, list.attempts.size() - 1)];
    list.last_input = std::min(current->input, list.last.prepared->inputs.size() - 1);
  });
}

// Test-case reduction. Returns, shortest first, the attempts that might show the same failure: each shorter
// input alone, each case that has only shorter inputs (for a bug that needs earlier calls), and the failing
// input without those before it.
Attempts smaller_attempts(const AttemptList& failed) {
  const u64 length = failed.last.prepared->length(failed.last_input);
  const auto divisible = [](const Attempt& attempt) {
    return !attempt.only && attempt.prepared->inputs.size() > 1;
  };
  Attempts smaller;
  for (const Attempt& attempt : failed.attempts) {
    for (std::size_t i = 0; divisible(attempt) && i < attempt.prepared->inputs.size(); ++i)
      smaller.push_back({attempt.prepared, i});
    smaller.push_back(attempt);
  }
  std::erase_if(smaller, [&](const Attempt& attempt) { return attempt.longest() >= length; });
  std::ranges::sort(smaller, {}, [&](const Attempt& a) {
    return std::tuple(a.longest(), divisible(a), a.prepared, a.only);
  });
  if (divisible(failed.last)) smaller.push_back({failed.last.prepared, failed.last_input});
  return smaller;
}

// Runs cases that are held in memory together, in one worker.
void run_cases(const Problem& problem, const std::vector<VariantConfig>& configs,
               const std::vector<const AnyCase*>& cases, const SingleInputs& single, const Gpu& gpu,
               double timeout_seconds, std::vector<Verdict>& verdicts) {
  std::vector<AttemptList> active;
  for (std::size_t i = 0; i < configs.size(); ++i) {
    const std::string& missing =
        configs[i].uses_gpu() && !gpu.missing.empty() ? gpu.missing : configs[i].variant->missing;
    if (!missing.empty()) {
      for (const AnyCase* spec : cases) verdicts[i].left_out.emplace_back(spec->name, missing);
    } else if (verdicts[i].failure.is_null()) {
      active.push_back({i, {}});
    }
  }
  if (active.empty()) return;

  std::vector<PreparedCase> prepared_cases;
  for (const AnyCase* spec : cases) {
    try {
      prepared_cases.emplace_back(problem, *spec);
    } catch (const Unavailable& error) {
      for (const AttemptList& list : active)
        verdicts[list.config].left_out.emplace_back(spec->name, error.what());
    }
  }
  for (PreparedCase& one : prepared_cases) {
    const std::optional<std::size_t> only =
        single.contains(one.spec) ? std::optional(single.at(one.spec)) : std::nullopt;
    if (only && *only >= one.inputs.size()) {
      throw InputError(fmt::format("the case {} of {} has no input {}: its last is {}", one.spec->name,
                                   problem.name, *only + 1, one.inputs.size()));
    }
    for (AttemptList& list : active) list.attempts.push_back({&one, only});
  }
  if (prepared_cases.empty()) return;

  const auto record_failure = [&](const AttemptList& list) {
    Verdict& verdict = verdicts[list.config];
    verdict.failure = list.outcome;
    verdict.failed_case = list.last.name();
    verdict.failed_large = list.last.prepared->spec->large;
  };
  run_attempts(problem, configs, timeout_seconds, active);
  std::vector<AttemptList> searches;
  for (const AttemptList& list : active) {
    if (is_failure(list.outcome)) {
      record_failure(list);
      if (Attempts smaller = smaller_attempts(list); !smaller.empty())
        searches.push_back({list.config, std::move(smaller)});
      continue;
    }
    Verdict& verdict = verdicts[list.config];
    if (!list.outcome.contains("left_out")) {  // the worker itself ran out of memory
      for (const PreparedCase& one : prepared_cases)
        verdict.left_out.emplace_back(one.spec->name, list.outcome.at("reason"));
      continue;
    }
    const Json& left_out = list.outcome.at("left_out");
    verdict.passed += static_cast<int>(prepared_cases.size() - left_out.size());
    for (const auto& item : left_out.items()) verdict.left_out.emplace_back(item.key(), item.value());
  }

  run_attempts(problem, configs, timeout_seconds, searches);
  for (const AttemptList& list : searches) {
    if (is_failure(list.outcome)) record_failure(list);
  }
}

}  // namespace

Json Verdict::instead_of_timing() const {
  if (!failure.is_null()) {
    Json outcome = failure;
    outcome["reason"] = "failed verify: " + failure.at("reason").get<std::string>();
    outcome["failed_case"] = failed_case;
    return outcome;
  }
  if (passed != 0) return nullptr;
  return unmeasured_outcome("skipped",
                            left_out.empty() ? "the problem has no verify case" : left_out.front().second);
}

std::vector<Verdict> verify_variants(const Problem& problem, const std::vector<VariantConfig>& configs,
                                     const std::vector<const AnyCase*>& cases, const Gpu& gpu,
                                     double timeout_seconds, const SingleInputs& single) {
  std::vector<Verdict> verdicts(configs.size());
  std::vector<const AnyCase*> ordinary;
  std::ranges::copy_if(cases, std::back_inserter(ordinary), [](const AnyCase* spec) { return !spec->large; });
  if (!ordinary.empty()) run_cases(problem, configs, ordinary, single, gpu, timeout_seconds, verdicts);
  for (const AnyCase* spec : cases) {
    if (!spec->large) continue;
    note(problem.name + ": case " + spec->name);
    run_cases(problem, configs, {spec}, single, gpu, large_timeout_factor * timeout_seconds, verdicts);
  }
  return verdicts;
}

}  // namespace tally
