// The subcommands. Each takes its parsed flags, returns an exit code, and throws InputError.
// Only command_line.cpp includes the option parser, which is slow to compile.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/api/problem.hpp"
#include "harness/run/gpu_probe.hpp"

namespace tally::cli {

enum ExitCode : std::uint8_t { done = 0, variant_failed = 1, bad_input = 2 };

using Words = std::vector<std::string>;
// The values of the flags that problems declare, by name.
using ProblemOptions = std::map<std::string, std::optional<std::string>>;

// The problem's default params, overridden by `--param` settings.
Params dataset_params(const Problem& problem, const Words& settings);
// The same for a user's file: with the problem's own flags, and without params that only datasets have.
Params file_params(const Problem& problem, const Words& settings, const ProblemOptions& options);
// A file's params as a results file records them: escaped, shortened, and with paths reduced to file names.
Params shown_params(const Problem& problem, Params params);

int list(bool json, const Words& load);

// The flags that `verify` and `bench` share.
struct RunFlags {
  Words problems, variants, tuning, load;
  GpuRequest gpu;
  double timeout = 30;
};

// Registers the Python variants. Those of --load are then selected, with the `others`, unless --variant
// chooses among them.
void load_python_variants(RunFlags& flags, const Words& others);

struct VerifyFlags : RunFlags {
  Words cases;
  bool large = false;
};
int verify(VerifyFlags flags);

struct BenchFlags : RunFlags {
  std::string matrix;
  std::string backend;
  Words datasets, params, sizes, feeds, threads;
  std::optional<double> budget;
  int rounds = 3;
  std::optional<std::string> input;
  ProblemOptions options;
  std::optional<std::string> out;
  std::string shard;
  bool resume = false;
  bool overwrite = false;
  bool dry_run = false;
  bool brief = false;
  Words command;
};
int bench(BenchFlags flags);

struct GenerateFlags {
  std::string problem;
  std::string dataset;
  Words params;
  std::string size;
  std::string out;
};
int generate(const GenerateFlags& flags);

struct SolveFlags {
  std::string problem;
  Words files, load;
  std::optional<std::string> variant;
  ProblemOptions options;
  std::optional<int> device;
  std::optional<std::string> threads;
  Format format = Format::table;
};
int solve(const SolveFlags& flags);

}  // namespace tally::cli
