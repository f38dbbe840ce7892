#include "harness/run/verification.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "harness/measure/verify.hpp"
#include "harness/record/rows.hpp"
#include "harness/run/workers.hpp"

namespace tally {
namespace {

// A large case has thousands of times the items of any other.
constexpr double large_timeout_factor = 20;

// A whole case, or one of its inputs on a fresh instance.
struct Attempt {
  ReadyCase* ready = nullptr;
  std::optional<std::size_t> only;

  u64 longest() const { return only ? ready->length(*only) : ready->longest(); }
  std::string name() const { return ready->spec->name + (only ? fmt::format(":{}", *only + 1) : ""); }
};
using Attempts = std::vector<Attempt>;

// How far a worker has come. It is in shared memory, so that it outlasts a crash or a hang.
struct Place {
  std::size_t attempt = 0;
  std::size_t input = 0;
};

std::shared_ptr<Place> shared_place() {
  void* const memory =
      mmap(nullptr, sizeof(Place), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {new (memory) Place, [](Place* place) { munmap(place, sizeof(Place)); }};
}

// One entrant's attempts, which end at the first that fails.
struct Series {
  std::size_t entrant = 0;
  Attempts attempts;
  Json outcome = {};
  Attempt last = {};
  std::size_t last_input = 0;
};

void run_series(const Problem& problem, const std::vector<Entrant>& entrants, double timeout_seconds,
                std::vector<Series>& all) {
  const std::shared_ptr<Place> place = shared_place();
  const auto job = [&](std::size_t index, const Pulse& pulse) {
    Json left_out = Json::object();
    for (std::size_t i = 0; i < all[index].attempts.size(); ++i) {
      const auto& [ready, only] = all[index].attempts[i];
      *place = {i, only.value_or(0)};
      try {
        verify(problem, entrants[all[index].entrant], *ready, pulse, only,
               [&](std::size_t input) { place->input = input; });
      } catch (const Unavailable& error) {
        left_out[ready->spec->name] = error.what();
      }
    }
    return Json{{"status", "ok"}, {"left_out", left_out}};
  };
  run_in_workers(all.size(), timeout_seconds, job, [&](std::size_t index, const Json& outcome) {
    Series& series = all[index];
    series.outcome = outcome;
    // Only after a failure has the worker stopped, and a stray write of the variant's may have hit the place.
    if (!is_failure(outcome)) return;
    series.last = series.attempts[std::min(place->attempt, series.attempts.size() - 1)];
    series.last_input = std::min(place->input, series.last.ready->trials.size() - 1);
  });
}

// What would show the failure with less, the least first: every shorter input alone, every case of only such
// inputs (for a fault that needs earlier calls), and the failing input without those before it.
Attempts smaller_attempts(const Series& failed) {
  const u64 length = failed.last.ready->length(failed.last_input);
  const auto divisible = [](const Attempt& attempt) {
    return !attempt.only && attempt.ready->trials.size() > 1;
  };
  Attempts smaller;
  for (const Attempt& attempt : failed.attempts) {
    for (std::size_t i = 0; divisible(attempt) && i < attempt.ready->trials.size(); ++i)
      smaller.push_back({attempt.ready, i});
    smaller.push_back(attempt);
  }
  std::erase_if(smaller, [&](const Attempt& attempt) { return attempt.longest() >= length; });
  std::ranges::sort(smaller, {},
                    [&](const Attempt& a) { return std::tuple(a.longest(), divisible(a), a.ready, a.only); });
  if (divisible(failed.last)) smaller.push_back({failed.last.ready, failed.last_input});
  return smaller;
}

// Cases that are held in memory together, and run in one worker.
void run_cases(const Problem& problem, const std::vector<Entrant>& entrants,
               const std::vector<const AnyCase*>& cases, const LoneInputs& lone, const Gpu& gpu,
               double timeout_seconds, std::vector<Verdict>& verdicts) {
  std::vector<Series> active;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (entrants[i].uses_gpu() && !gpu.missing.empty()) {
      for (const AnyCase* spec : cases) verdicts[i].left_out.emplace_back(spec->name, gpu.missing);
    } else if (verdicts[i].failure.is_null()) {
      active.push_back({i, {}});
    }
  }
  if (active.empty()) return;

  std::vector<ReadyCase> ready;
  for (const AnyCase* spec : cases) {
    try {
      ready.emplace_back(problem, *spec);
    } catch (const Unavailable& error) {
      for (const Series& series : active)
        verdicts[series.entrant].left_out.emplace_back(spec->name, error.what());
    }
  }
  for (ReadyCase& one : ready) {
    const std::optional<std::size_t> only =
        lone.contains(one.spec) ? std::optional(lone.at(one.spec)) : std::nullopt;
    if (only && *only >= one.trials.size()) {
      throw InputError(fmt::format("the case {} of {} has no input {}: its last is {}", one.spec->name,
                                   problem.name, *only + 1, one.trials.size()));
    }
    for (Series& series : active) series.attempts.push_back({&one, only});
  }
  if (ready.empty()) return;

  const auto condemn = [&](const Series& series) {
    Verdict& verdict = verdicts[series.entrant];
    verdict.failure = series.outcome;
    verdict.failed_case = series.last.name();
    verdict.failed_large = series.last.ready->spec->large;
  };
  run_series(problem, entrants, timeout_seconds, active);
  std::vector<Series> searches;
  for (const Series& series : active) {
    if (is_failure(series.outcome)) {
      condemn(series);
      if (Attempts smaller = smaller_attempts(series); !smaller.empty())
        searches.push_back({series.entrant, std::move(smaller)});
      continue;
    }
    Verdict& verdict = verdicts[series.entrant];
    if (!series.outcome.contains("left_out")) {  // the worker itself ran out of memory
      for (const ReadyCase& one : ready)
        verdict.left_out.emplace_back(one.spec->name, series.outcome.at("reason"));
      continue;
    }
    const Json& left_out = series.outcome.at("left_out");
    verdict.passed += static_cast<int>(ready.size() - left_out.size());
    for (const auto& item : left_out.items()) verdict.left_out.emplace_back(item.key(), item.value());
  }

  run_series(problem, entrants, timeout_seconds, searches);
  for (const Series& series : searches) {
    if (is_failure(series.outcome)) condemn(series);
  }
}

}  // namespace

Json Verdict::bar() const {
  if (!failure.is_null()) {
    Json outcome =
        unmeasured_outcome(failure.at("status"), "failed verify: " + failure.at("reason").get<std::string>());
    outcome["failed_case"] = failed_case;
    return outcome;
  }
  if (passed != 0) return nullptr;
  return unmeasured_outcome("skipped",
                            left_out.empty() ? "the problem has no verify case" : left_out.front().second);
}

std::vector<Verdict> verify_entrants(const Problem& problem, const std::vector<Entrant>& entrants,
                                     const std::vector<const AnyCase*>& cases, const Gpu& gpu,
                                     double timeout_seconds, const LoneInputs& lone) {
  std::vector<Verdict> verdicts(entrants.size());
  std::vector<const AnyCase*> ordinary;
  std::ranges::copy_if(cases, std::back_inserter(ordinary), [](const AnyCase* spec) { return !spec->large; });
  if (!ordinary.empty()) run_cases(problem, entrants, ordinary, lone, gpu, timeout_seconds, verdicts);
  for (const AnyCase* spec : cases) {
    if (!spec->large) continue;
    note(problem.name + ": case " + spec->name);
    run_cases(problem, entrants, {spec}, lone, gpu, large_timeout_factor * timeout_seconds, verdicts);
  }
  return verdicts;
}

}  // namespace tally
