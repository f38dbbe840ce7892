// The subcommands. Each takes its parsed flags, returns an exit code, and throws InputError.
// Only command_line.cpp includes the option parser, which is slow to compile.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/bench.hpp"
#include "harness/solve/candidates.hpp"

namespace tally::cli {

enum ExitCode : std::uint8_t { done = 0, variant_failed = 1, bad_input = 2 };

// The values of the flags that problems declare, by name.
using ProblemOptions = std::map<std::string, Words>;

// The problem's default params, overridden by `--param` settings.
Params dataset_params(const Problem& problem, const Sweeps& settings);
// The same for a user's file: with the problem's own flags, and without params that only datasets have.
Params file_params(const Problem& problem, const Sweeps& settings, const ProblemOptions& options);
// A file's params as a results file records them: escaped, shortened, and with paths reduced to file names.
Params shown_params(const Problem& problem, Params params);

int list(bool json, const Words& load);

// Registers the Python variants. Those of --load are then selected, with the `others`, unless --variant
// chooses among them.
void load_python_variants(const Words& files, Selection& selection, const Words& others);

struct VerifyFlags : WorkerSettings {
  Selection selection;
  Words load, cases;
  bool large = false;
};
int verify(VerifyFlags flags);

struct BenchFlags : BenchSettings {
  Selection selection;
  Words load;
  std::optional<std::string> file;  // of --input
  ProblemOptions options;
  std::string part;  // of --shard
  bool dry_run = false;
  std::vector<std::size_t> counted_cells;  // of a profile's own run under the profiler
};
// Reads the file of --input, if there is one, into the selection and the settings.
void read_input(BenchFlags& flags);
int print_cells(const Plan& plan);
int bench(BenchFlags flags);
int profile(BenchFlags flags);
int tune(BenchFlags flags);

struct GenerateFlags {
  std::string problem;
  std::string dataset;
  Sweeps params;
  std::string size;
  std::string out;
};
int generate(const GenerateFlags& flags);

struct SolveFlags {
  std::string problem;
  Words files, load;
  std::optional<std::string> variant;
  Sweeps tuning;
  ProblemOptions options;
  std::optional<int> device;
  std::optional<std::string> threads;
  Format format = Format::table;
};
// One value for each tunable, which one of the candidates must have.
void set_tuning(Candidates& candidates, const Sweeps& given);
int solve(const SolveFlags& flags);

// Parses the command line of `tally`, runs the subcommand, and returns its exit code.
int run(const Words& command);

// For a program whose only subcommand is `solve`. Returns nothing after printing help or the version to
// `out`.
std::optional<SolveFlags> parse_solve(const Words& command, const std::string& name,
                                      const std::string& summary, std::ostream& out);

struct Failure {
  std::string message;
  ExitCode code;
};
// The message and exit code for the exception that is being handled.
Failure current_failure();

}  // namespace tally::cli
