#include <fmt/format.h>

#include <iostream>

#include "harness/cli/commands.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/matrix/shard.hpp"
#include "harness/record/context.hpp"
#include "harness/solve/solve.hpp"

namespace tally::cli {
namespace {

namespace fs = std::filesystem;

void read_file(const std::string& path, BenchFlags& flags) {
  Selection& selection = flags.selection;
  const std::vector<const Problem*> problems = select_problems(selection.problems);
  if (problems.size() != 1) throw InputError("--input needs one --problem");
  const Problem& problem = *problems.front();
  const Params params = file_params(problem, selection.flags.params, flags.options);
  const Stopwatch watch;
  const AnyData opened = problem.read(path, params);
  selection.input_streams = opened.reader != nullptr;
  if (!opened.reader) flags.table_ns = watch.ns();
  const AnyData& data = flags.input.emplace(loaded(problem, opened));
  const std::string name = path == "-" ? "stdin" : printable(fs::path(path).filename().string());
  selection.input = InputSpec{"file:" + name, shown_params(problem, params), problem.bytes(data.input)};
}

// Keeps only the shard's cells, and returns the context keys that describe the whole plan.
Json take_shard(Cells& cells, const std::string& shard) {
  const auto [index, count] = parse_shard(shard, cells.size());
  const std::vector<int> owners = split_into_shards(cells, count);
  Words names;
  Cells mine;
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

void read_input(BenchFlags& flags) {
  if (flags.file) read_file(*flags.file, flags);
  for (const auto& [name, values] : flags.options) {
    if (!flags.file && !values.empty())
      throw InputError("--" + name + " is for a file given with --input; datasets take --param NAME=VALUE");
  }
}

int print_cells(const Plan& plan) {
  for (const Cell& cell : plan.cells) std::cout << cell.name() << '\n';
  return done;
}

int bench(BenchFlags flags) {
  load_python_variants(flags.load, flags.selection, {"champion"});
  read_input(flags);
  Plan plan = make_plan(flags.selection);
  if (!flags.part.empty()) flags.shard = take_shard(plan.cells, flags.part);
  if (flags.dry_run) return print_cells(plan);
  return run_bench(plan, flags) ? done : variant_failed;
}

}  // namespace tally::cli
