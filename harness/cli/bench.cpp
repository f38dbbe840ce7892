#include "harness/run/bench.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/commands.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/matrix/shard.hpp"
#include "harness/matrix/values.hpp"
#include "harness/record/context.hpp"
#include "harness/solve/solve.hpp"

namespace tally::cli {
namespace {

namespace fs = std::filesystem;

void read_input(const std::string& path, const BenchFlags& flags, Selection& selection,
                BenchSettings& settings) {
  const std::vector<const Problem*> problems = select_problems(flags.problems);
  if (problems.size() != 1) throw InputError("--input needs one --problem");
  const Problem& problem = *problems.front();
  const Params params = file_params(problem, flags.params, flags.options);
  const Stopwatch watch;
  const AnyData opened = problem.read(path, params);
  selection.input_streams = opened.reader != nullptr;
  if (!opened.reader) settings.table_ns = watch.ns();
  const AnyData& data = settings.input.emplace(loaded(problem, opened));
  const std::string name = path == "-" ? "stdin" : printable(fs::path(path).filename().string());
  selection.input = InputSpec{"file:" + name, shown_params(problem, params), problem.bytes(data.input)};
}

// Keeps only the shard's cells, and returns the context keys that describe the whole plan.
Json take_shard(std::vector<Cell>& cells, const std::string& shard) {
  const auto [index, count] = parse_shard(shard, cells.size());
  const std::vector<int> owners = split_into_shards(cells, count);
  std::vector<std::string> names;
  std::vector<Cell> mine;
  std::string identity;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    names.push_back(cell.name());
    if (owners[i] == index) mine.push_back(cell);
    identity += fmt::format("{} {} {} {}\n", names.back(), cell.budget.seconds, cell.budget.refine_seconds,
                            owners[i]);
  }
  cells = std::move(mine);
  return {{"shard", fmt::format("{}/{}", index, count)},
          {"plan", {{"hash", hash_of(identity)}, {"cells", names}, {"shards", owners}}}};
}

}  // namespace

int bench(BenchFlags flags) {
  load_python_variants(flags, {"champion"});
  Selection selection{flags.matrix,
                      flags.problems,
                      {flags.variants,
                       {},
                       flags.datasets,
                       parse_sweeps("--param", flags.params),
                       flags.sizes,
                       flags.feeds,
                       flags.threads,
                       parse_sweeps("--tuning", flags.tuning),
                       flags.budget,
                       std::nullopt},
                      std::nullopt};
  selection.backend = flags.backend;
  BenchSettings settings;
  if (flags.input) read_input(*flags.input, flags, selection, settings);
  for (const auto& [name, text] : flags.options) {
    if (!flags.input && text) {
      throw InputError("--" + name + " is for a file given with --input; datasets take --param NAME=VALUE");
    }
  }
  Plan plan = make_plan(selection);
  if (!flags.shard.empty()) settings.shard = take_shard(plan.cells, flags.shard);
  if (flags.dry_run) {
    for (const Cell& cell : plan.cells) std::cout << cell.name() << '\n';
    return done;
  }

  settings.out = flags.out;
  settings.if_present = flags.resume      ? IfPresent::resume
                        : flags.overwrite ? IfPresent::overwrite
                                          : IfPresent::refuse;
  settings.gpu = flags.gpu;
  settings.timeout_seconds = flags.timeout;
  settings.command = flags.command;
  settings.brief = flags.brief;
  settings.rounds = flags.rounds;
  return run_bench(plan, settings) ? done : variant_failed;
}

}  // namespace tally::cli
