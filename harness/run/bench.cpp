#include "harness/run/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "harness/matrix/values.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/record/advice.hpp"
#include "harness/record/context.hpp"
#include "harness/record/ranking.hpp"
#include "harness/record/rows.hpp"
#include "harness/run/progress.hpp"
#include "harness/run/verification.hpp"
#include "harness/run/workers.hpp"

namespace tally {
namespace {

// After a problem that took this long, the host's other load may have changed, so the ceilings are measured
// again.
constexpr double long_run_seconds = 30;
// They are also measured again if a cell beats its ceiling by this factor.
constexpr double stale_ceiling_factor = 1.25;

Json ceilings_for(const Plan& plan, const Gpu& gpu) {
  constexpr double timeout_seconds = 300;
  const u64 largest =
      std::ranges::max(plan.cells, {}, [](const Cell& cell) { return cell.input.size; }).input.size;
  // A run of small inputs need not read a whole GiB, because every host sample starts from flushed caches.
  const u64 host_bytes = round_up(std::clamp(largest, least_ceiling_bytes, u64{1} << 30), u64{1} << 20);
  const Json outcome = run_in_worker(timeout_seconds, [&](const Heartbeat& heartbeat) {
    return Json{{"status", "ok"}, {"ceilings", measure_ceilings(host_bytes, gpu.missing.empty(), heartbeat)}};
  });
  if (is_measured(outcome)) return outcome.at("ceilings");
  warn("a reading of the ceilings failed: " + outcome.at("reason").get<std::string>());
  return Json::object();
}

class ProblemRun {
 public:
  ProblemRun(const Problem& problem, const BenchSettings& settings, const Gpu& gpu, RunFile& file,
             Progress& progress)
      : problem_(problem), settings_(settings), gpu_(gpu), file_(file), progress_(progress) {}

  void run(const std::vector<Cell>& cells) {
    const std::vector<Cell> verified = verified_cells(cells);
    // Each round passes over all inputs, so a cell's rounds are far apart, and alternate with its rivals'.
    for (int round = 0; round < settings_.rounds; ++round) {
      std::vector<Cell> due;
      std::ranges::copy_if(verified, std::back_inserter(due), [&](const Cell& cell) {
        return !file_.has(cell.name()) && next_round(cell).index <= round;
      });
      if (!due.empty() && settings_.rounds > 1)
        progress_.announce(
            fmt::format("timing {}, round {} of {}", problem_.name, round + 1, settings_.rounds));
      for (const Cells together : group_by_input(due)) run_input(together);
    }
  }

  bool stale_ceilings() const { return stale_ceilings_; }

 private:
  double read_ceiling(const Cell& cell) const {
    const char* const memory = cell.config.space() == Space::device ? "device_read" : "host_read";
    return file_.context().at("ceilings").value(memory, 0.0);
  }

  // Times by events agree from one process to the next, so they need only one round.
  Round next_round(const Cell& cell) const {
    return {static_cast<int>(file_.rounds_of(cell.name()).size()),
            timed_by_events(*cell.feed, cell.config) ? 1 : settings_.rounds};
  }

  void record_round(const Cell& cell, const Json& outcome) {
    if (!is_measured(outcome)) return record(cell, outcome);
    if (const Round round = next_round(cell); round.index + 1 < round.count) {
      file_.add_round(cell.name(), outcome);
      return progress_.advance(cell, (round.index + 1.0) / round.count);
    }
    std::vector<Json> rounds = file_.rounds_of(cell.name());
    rounds.push_back(outcome);
    record(cell, measured_outcome(rounds, cell.config.uses_gpu()
                                              ? gpu_.context.at("gpu").at("event_tick_ns").get<double>()
                                              : 0));
  }

  void record(const Cell& cell, const Json& outcome) {
    const Json row = make_row(cell, outcome);
    file_.add(row);
    progress_.finish(cell, row);
    stale_ceilings_ |=
        problem_.reads_every_byte() && exceeds_limit(cell.input.size, row.value("bytes_per_second", 0.0),
                                                     stale_ceiling_factor * read_ceiling(cell));
  }

  // Verifies each variant at each of its tunings, and returns the cells that may be timed. The others are
  // recorded.
  std::vector<Cell> verified_cells(const std::vector<Cell>& cells) {
    std::vector<VariantConfig> configs;
    const auto index_of = [&](const Cell& cell) {
      const auto same = [&](const VariantConfig& e) {
        return e.variant == cell.config.variant && e.tuning == cell.config.tuning;
      };
      return static_cast<std::size_t>(std::ranges::find_if(configs, same) - configs.begin());
    };
    for (const Cell& cell : cells) {
      if (index_of(cell) == configs.size()) configs.push_back(cell.config);
    }
    std::vector<const AnyCase*> cases;
    for (const AnyCase& spec : problem_.cases) {
      if (!spec.large) cases.push_back(&spec);
    }
    if (!cells.empty()) progress_.announce("verifying " + problem_.name);
    const std::vector<Verdict> verdicts =
        verify_variants(problem_, configs, cases, gpu_, settings_.timeout_seconds);

    for (std::size_t i = 0; i < configs.size(); ++i) {
      for (const auto& [name, why] : verdicts[i].left_out) {
        if (!why.starts_with(OutOfMemory::opening)) continue;
        warn(fmt::format("{} was not verified on {}: {}", configs[i].variant->name, name, why));
      }
    }

    std::vector<Cell> verified;
    for (const Cell& cell : cells) {
      if (const Json outcome = verdicts[index_of(cell)].instead_of_timing(); outcome.is_null()) {
        verified.push_back(cell);
      } else {
        record(cell, outcome);
      }
    }
    return verified;
  }

  void run_input(Cells cells) {
    const InputSpec& input = cells.front().input;
    std::optional<TestInput> test;
    try {
      test.emplace(problem_, settings_.input
                                 ? *settings_.input
                                 : find_dataset(problem_, input.dataset).make(input.params, input.size));
    } catch (const Unavailable& error) {
      for (const Cell& cell : cells) record(cell, unmeasured_outcome("skipped", error.what()));
      return;
    }

    // A call that fits in its cell's budget must not count as a hang.
    double timeout = settings_.timeout_seconds;
    for (const Cell& cell : cells) timeout = std::max(timeout, cell.budget.seconds);
    const auto job = [&](std::size_t index, const Heartbeat& heartbeat) {
      const Cell& cell = cells[index];
      return round_outcome(measure(*test, cell.config, *cell.feed, cell.budget, next_round(cell),
                                   read_ceiling(cell), heartbeat),
                           test->prepared);
    };
    std::vector<const Variant*> variants;
    for (const Cell& cell : cells) variants.push_back(cell.config.variant);
    run_variants(variants, timeout, job,
                 [&](std::size_t index, const Json& outcome) { record_round(cells[index], outcome); });
  }

  const Problem& problem_;
  const BenchSettings& settings_;
  const Gpu& gpu_;
  RunFile& file_;
  Progress& progress_;
  bool stale_ceilings_ = false;
};

void print_in_full(const RunFile& file, const BenchSettings& settings) {
  print_ranking(std::cout, file.context(), file.rows());
  std::cout << "Results: " << printable(file.path().string()) << '\n';
  if (settings.input && settings.shard.empty())
    print_advice(std::cout, file.context(), file.rows(), settings.table_ns);
  std::cout << std::flush;
}

void print_briefly(const std::vector<RunFile>& files, const RunFolder& folder) {
  std::vector<Json> all;
  for (const RunFile& file : files) {
    print_short_ranking(std::cout, file.context(), file.rows());
    all.insert(all.end(), file.rows().begin(), file.rows().end());
  }
  if (!files.empty()) print_omissions(std::cout, files.front().context(), all);
  std::cout << "Results: " << printable(folder.path().string()) << '\n';
}

}  // namespace

bool run_bench(const Plan& plan, const BenchSettings& settings) {
  Stopwatch watch;
  const Gpu gpu = probe_gpu(settings.gpu);
  const RunFolder folder(settings.out ? *settings.out : create_new_folder(plan.matrix));

  // Every problem's file is checked before the first is touched.
  const std::vector<Cells> by_problem =
      group_adjacent(plan.cells, [](const Cell& a, const Cell& b) { return a.problem == b.problem; });
  std::vector<RunFile> files;
  std::vector<Cell> pending;
  for (const Cells cells : by_problem) {
    const Problem& problem = *cells.front().problem;
    Json context = make_context(problem, plan.matrix, settings.command, gpu.context);
    context["rounds"] = settings.rounds;
    context.update(settings.shard);
    if (settings.input) context["input_checksum"] = hex(input_checksum(problem, *settings.input));
    const RunFile& file = files.emplace_back(folder, context, settings.if_present);
    if (file.context().value("plan", Json()) != context.value("plan", Json())) {
      throw InputError("cannot resume " + printable(file.path().string()) +
                       ": it is a shard of another plan, with other cells or budgets");
    }
    std::ranges::copy_if(cells, std::back_inserter(pending),
                         [&](const Cell& cell) { return !file.has(cell.name()); });
  }
  if (pending.size() != plan.cells.size()) {
    note(fmt::format("resuming: {} of {} cells are left", pending.size(), plan.cells.size()));
  }

  Progress progress(pending.size(), settings.brief);
  Json ceilings;
  for (RunFile& file : files) {
    if (file.has_ceilings()) continue;
    if (ceilings.is_null()) {
      progress.announce("measuring the ceilings");
      ceilings = ceilings_for(plan, gpu);
    }
    file.set_ceilings(ceilings);
  }

  bool all_passed = true;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Problem& problem = *by_problem[i].front().problem;
    std::vector<Cell> cells;
    std::ranges::copy_if(pending, std::back_inserter(cells),
                         [&](const Cell& cell) { return cell.problem == &problem; });
    const Stopwatch running;
    ProblemRun problem_run(problem, settings, gpu, files[i], progress);
    problem_run.run(cells);
    if (running.seconds() >= long_run_seconds || problem_run.stale_ceilings()) {
      progress.announce("measuring the ceilings again");
      files[i].add_later_ceilings(ceilings_for(plan, gpu));
    }
    files[i].finish(std::exchange(watch, {}).seconds());
    progress.clear();
    if (!settings.brief) print_in_full(files[i], settings);
    all_passed = all_passed && std::ranges::none_of(files[i].rows(), is_failure);
  }
  if (settings.brief) print_briefly(files, folder);
  return all_passed;
}

}  // namespace tally
