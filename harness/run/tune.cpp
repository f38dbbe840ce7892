#include "harness/run/tune.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <set>

#include "harness/machine/stopwatch.hpp"
#include "harness/record/rows.hpp"
#include "harness/run/trials.hpp"

namespace tally {
namespace {

double time_of(const Json& row) {
  return row.at("status") == "ok" ? row.at("real_time").get<double>() : HUGE_VAL;
}

void print_trial(const Json& row) {
  const std::string tuning = printable(fmt::to_string(fmt::join(settings_of(row.at("tuning")), " ")));
  if (!is_measured(row)) {
    std::cout << fmt::format("  {}  {}\n", tuning, why_unmeasured(row)) << traceback_of(row) << std::flush;
    return;
  }
  std::cout << fmt::format("  {:>10}  {:>8.4g} GB/s  {}{}\n", format_duration(row.at("real_time")),
                           row.at("bytes_per_second").get<double>() / 1e9, tuning,
                           row.at("status") != "ok"   ? "  (inaccurate)"
                           : row.at("default_tuning") ? "  (default)"
                                                      : "")
            << std::flush;
}

// Coordinate descent: it tries every value of one tunable with the others at their best so far, and repeats
// until no tunable improves or the time is spent.
struct Search {
  Trials& trials;
  Cell best;
  double budget_seconds;
  double best_ns = HUGE_VAL;
  std::set<Tuning> tried = {};
  bool failed = false;
  bool cut_short = false;
  Stopwatch watch = {};

  void descend(const Sweeps& choices) {
    attempt({best.config.tuning});
    for (std::size_t before = 0; before != tried.size();) {
      before = tried.size();
      for (const Tunable& tunable : best.config.variant->tunables) {
        std::vector<Tuning> line;
        for (const i64 value : values_of(*best.config.variant, tunable, choices))
          line.emplace_back(best.config.tuning)[tunable.name] = value;
        attempt(line);
      }
    }
  }

  void attempt(const std::vector<Tuning>& tunings) {
    Cells cells;
    for (const Tuning& tuning : tunings) {
      // The mean so far says how many more fit.
      const double each = tried.empty() ? 0 : watch.seconds() / static_cast<double>(tried.size());
      if (tried.contains(tuning)) continue;
      if (watch.seconds() + each * static_cast<double>(cells.size() + 1) > budget_seconds && !tried.empty()) {
        cut_short = true;
      } else {
        cells.emplace_back(best).config.tuning = tuning;
      }
    }
    for (const Json& row : trials.verify_and_time(cells)) {
      print_trial(row);
      const Tuning tuning = row.at("tuning");
      tried.insert(tuning);
      failed |= is_failure(row);
      if (time_of(row) < best_ns) std::tie(best_ns, best.config.tuning) = std::pair(time_of(row), tuning);
    }
  }
};

void print_flags(const Cell& standard, const Cell& winner) {
  std::string flags = "--variant " + winner.config.variant->name;
  for (const auto& [name, value] : winner.config.tuning) {
    if (value != standard.config.tuning.at(name)) flags += fmt::format(" --tuning {}={}", name, value);
  }
  std::cout << "Use: " << printable(flags) << '\n';
}

}  // namespace

bool run_tune(const Cell& cell, const Sweeps& choices, double budget_seconds, const BenchSettings& settings) {
  const Variant& variant = *cell.config.variant;
  BenchSettings needs = settings;
  needs.require_gpu |= cell.config.uses_gpu();
  const Json gpu = probe_gpu(needs);
  if (variant.tunables.empty())
    throw InputError(variant.name + " has no tunables; `tally list` shows the variants that have");
  Trials trials(cell, settings.input, gpu, settings.timeout_seconds);
  Search search{trials, cell, budget_seconds};
  search.descend(choices);
  if (search.cut_short) std::cout << "The budget ended the search; a larger --budget may find more.\n";
  if (search.best_ns == HUGE_VAL && !search.failed)
    throw InputError("no tuning of " + variant.name + " could be timed");
  if (search.best_ns == HUGE_VAL) return false;

  // The best of many noisy times is biased, so it is measured again.
  bool wins = search.best.config.tuning != cell.config.tuning;
  if (wins) {
    std::cout << "The winner and the default, timed afresh:\n";
    const std::vector<Json> rows = trials.time({search.best, cell}, settings.rounds);
    std::ranges::for_each(rows, print_trial);
    search.failed |= std::ranges::any_of(rows, is_failure);
    const bool both = time_of(rows[0]) != HUGE_VAL && time_of(rows[1]) != HUGE_VAL;
    wins = both ? rows[0].at("interval_ns")[1] < rows[1].at("interval_ns")[0] : time_of(rows[0]) != HUGE_VAL;
    if (both && wins)
      std::cout << fmt::format("It is {:.2f} times as fast.\n", time_of(rows[1]) / time_of(rows[0]));
  }
  if (wins) print_flags(cell, search.best);
  if (!wins)
    std::cout << "Keep the default: no other tuning "
              << (search.tried.size() == 1 ? "was tried" : "is clearly faster") << ".\n";
  return !search.failed;
}

}  // namespace tally
