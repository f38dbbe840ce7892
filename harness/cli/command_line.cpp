// Parses the command line, and runs the subcommand.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/feeds/feed.hpp"
#include "harness/machine/host.hpp"
#include "harness/measure/statistics.hpp"
#include "harness/profile/profile.hpp"
#include "harness/python/instance.hpp"
#include "harness/record/build_info.hpp"

namespace tally::cli {
namespace {

// A flag that may be repeated. It takes one value each time, so that it cannot swallow a positional argument.
CLI::Option* add_list(CLI::App& app, const std::string& flag, Words& words, const std::string& type,
                      const std::string& help) {
  return app.add_option(flag, words, help)->type_name(type)->allow_extra_args(false);
}

// The same for settings of the form NAME=VALUE.
void add_sweeps(CLI::App& app, const std::string& flag, Sweeps& sweeps, const std::string& help) {
  const auto store = [flag, &sweeps](const Words& settings) { sweeps = parse_sweeps(flag, settings); };
  app.add_option_function<Words>(flag, store, help)->type_name("K=V")->allow_extra_args(false);
}

void add_seconds(CLI::App& app, const std::string& flag, auto& seconds, const std::string& help) {
  app.add_option(flag, seconds, help)->type_name("SECONDS")->check([](const std::string& text) {
    double value = 0;
    const bool good = CLI::detail::lexical_cast(text, value) && value > 0 && std::isfinite(value);
    return good ? "" : "takes a positive number of seconds, not " + excerpt(text);
  });
}

void add_device(CLI::App& app, std::optional<int>& index) {
  app.add_option("--device", index, "The GPU to use (default 0)")
      ->type_name("N")
      ->check(CLI::Range(0, 1023).description(""));
}

void add_load(CLI::App& app, Words& files) {
  add_list(app, "--load", files, "FILE", "A Python variant of your own");
}

// The flags that `verify` and `bench` share.
void add_run_flags(CLI::App& app, auto& flags) {
  add_list(app, "--problem", flags.selection.problems, "P", "Only this problem");
  add_list(app, "--variant", flags.selection.flags.variants, "GLOB",
           "Only these variants; also champion, peer or python, and !GLOB for all but these");
  add_load(app, flags.load);
  add_sweeps(app, "--tuning", flags.selection.flags.tuning,
             "Values of a tunable, such as block=256,512, for the variants that have it");
  add_device(app, flags.device);
  app.add_flag("--require-gpu", flags.require_gpu, "Stop with the cause if there is no usable GPU");
  add_seconds(app, "--timeout", flags.timeout_seconds, "A call that takes longer has hung (default 30)");
}

void add_problem_options(CLI::App& app, ProblemOptions& options, bool with_output) {
  for (const Problem* problem : all_problems()) {
    for (const OptionSpec& spec : problem->options) {
      if (spec.for_output && !with_output) continue;
      const std::string flag = "--" + spec.name;
      const bool shared = options.contains(spec.name);
      Words& values = options[spec.name];
      if (!shared && spec.words == 0) app.add_flag_callback(flag, [&values] { values = {""}; }, spec.help);
      if (!shared && spec.words != 0) add_list(app, flag, values, spec.value_name, spec.help);
      // The heading in --help names all the problems that have the option.
      CLI::Option& option = *app.get_option(flag);
      option.group((shared ? option.get_group() + ", " : "Reading a file for ") + problem->name);
    }
  }
}

// Joins the values of a flag such as --range LO HI into one argument. Otherwise CLI11 could not tell where
// they end and a file's name begins.
Words with_values_joined(Words words) {
  for (const Problem* problem : all_problems()) {
    for (const OptionSpec& spec : problem->options) {
      if (spec.words < 2) continue;
      const std::string flag = "--" + spec.name;
      for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
        const bool attached = words[i].starts_with(flag + "=");
        if (!attached && (words[i] != flag || ++i == words.size())) continue;
        const std::string first = words[i].substr(attached ? flag.size() + 1 : 0);
        if (first == spec.lone_word || first.find(' ') != std::string::npos) continue;
        for (int n = 1; n < spec.words && i + 1 < words.size() && !words[i + 1].starts_with("--"); ++n) {
          words[i] += " " + words[i + 1];
          words.erase(words.begin() + static_cast<std::ptrdiff_t>(i + 1));
        }
      }
    }
  }
  return words;
}

// CLI11 takes the next argument as the value of `--flag=`, where the user means an empty value.
Words split_empty_values(const Words& words) {
  Words apart;
  for (const std::string& word : words) {
    const bool empty =
        word.starts_with("--") && word.find('=') == word.size() - 1 && std::ranges::count(apart, "--") == 0;
    apart.push_back(empty ? word.substr(0, word.size() - 1) : word);
    if (empty) apart.emplace_back();
  }
  return apart;
}

void add_verify(CLI::App& app, VerifyFlags& flags) {
  add_run_flags(app, flags);
  add_list(app, "--case", flags.cases, "GLOB[:N]",
           "Only these cases, such as 'small/*'; :N is their Nth input alone");
  app.add_flag("--large", flags.large, "Add the cases past 2^32 items, which need tens of GiB");
}

// The flags that choose cells, for `bench`, `profile` and `tune`.
void add_cell_flags(CLI::App& app, BenchFlags& flags, const std::string& budget_help) {
  Axes& axes = flags.selection.flags;
  app.add_option("--matrix", flags.selection.matrix,
                 "quick (the default unless a flag sets an axis), full, or a JSON file")
      ->type_name("NAME|FILE");
  add_run_flags(app, flags);
  add_list(app, "--backend", axes.backends, "cpu|cuda", "Only the variants for this back end")
      ->check(CLI::IsMember({"cpu", "cuda"}).description(""));
  auto* const dataset = add_list(app, "--dataset", axes.datasets, "D", "The dataset, or '*' for all");
  add_sweeps(app, "--param", axes.params, "A parameter of the dataset, such as bins=257");
  auto* const size = add_list(app, "--size", axes.sizes, "BYTES", "The input's size, such as 16MiB or 40MB");
  add_list(app, "--feed", axes.feeds, "F",
           fmt::format("How the input arrives: {}", fmt::join(names_of(all_feeds()), ", ")));
  add_list(app, "--threads", axes.threads, "N|all", "Threads for the CPU variants that use them");
  add_seconds(app, "--budget", axes.budget, budget_help);
  app.add_option("--rounds", flags.rounds, "Passes over which wall-clock cells are sampled (default 3)")
      ->type_name("N")
      ->check(CLI::Range(1, most_rounds).description(""));
  app.add_option("--input", flags.file, "Time your own file; - is standard input")
      ->type_name("FILE")
      ->excludes(dataset, size);
  add_problem_options(app, flags.options, false);
}

void add_results_flags(CLI::App& app, BenchFlags& flags) {
  add_cell_flags(app, flags, "The most time for a cell's samples");
  app.add_option("--out", flags.out, "The results folder (default: a new one in results/local)")
      ->type_name("DIR");
  app.add_flag_callback(
      "--overwrite", [&flags] { flags.if_present = IfPresent::overwrite; }, "Replace the run that is there");
  app.add_flag("--dry-run", flags.dry_run, "Print the cells and stop");
}

void add_profile(CLI::App& app, BenchFlags& flags) {
  add_results_flags(app, flags);
  app.add_option(profiling::counted_cells_flag, flags.counted_cells)->allow_extra_args(false)->group("");
}

void add_bench(CLI::App& app, BenchFlags& flags) {
  add_results_flags(app, flags);
  app.add_flag_callback(
         "--resume", [&flags] { flags.if_present = IfPresent::resume; },
         "Keep the cells that are there, and run the rest")
      ->needs("--out")
      ->excludes("--overwrite");
  app.add_option("--shard", flags.part, "Run part I of N, counted from 1")->type_name("I/N");
  app.add_flag("--brief", flags.brief, "Print only progress, failures and short rankings");
}

void add_generate(CLI::App& app, GenerateFlags& flags) {
  app.add_option("problem", flags.problem, "The problem")->required();
  app.add_option("--dataset", flags.dataset, "The dataset")->type_name("D")->required();
  add_sweeps(app, "--param", flags.params, "A parameter of the dataset");
  app.add_option("--size", flags.size, "The input's size, such as 16MiB")->type_name("BYTES")->required();
  app.add_option("--out", flags.out, "The file to write or replace; - is standard output")
      ->type_name("FILE")
      ->required();
}

void add_solve(CLI::App& app, SolveFlags& flags) {
  app.add_option("problem", flags.problem, "The problem")->required();
  app.add_option("file", flags.files, "The input, or several to count together; - is standard input")
      ->required();
  app.add_option("--variant", flags.variant, "Default: a champion")->type_name("V");
  add_sweeps(app, "--tuning", flags.tuning, "A tunable's value, such as block=256");
  add_device(app, flags.device);
  app.add_option("--threads", flags.threads, "The most threads for the variant")->type_name("N|all");
  auto* const json = app.add_flag_callback("--json", [&flags] { flags.format = Format::json; }, "Print JSON");
  app.add_flag_callback("--csv", [&flags] { flags.format = Format::csv; }, "Print CSV")->excludes(json);
  add_problem_options(app, flags.options, true);
}

// False if the command asked for help or the version, which then went to `out`.
bool parse(CLI::App& app, const Words& command, std::ostream& out) {
  app.set_version_flag("--version", app.get_name() + " " + build_info().version);
  Words known;
  for (const CLI::App* subcommand : app.get_subcommands({})) known.push_back(subcommand->get_name());
  std::ranges::sort(known);
  if (command.size() > 1 && !command[1].starts_with('-') && std::ranges::count(known, command[1]) == 0)
    throw InputError(unknown_name("command", command[1], known));
  try {
    const Words joined = split_empty_values(with_values_joined({command.begin() + 1, command.end()}));
    app.parse(Words(joined.rbegin(), joined.rend()));  // CLI11 takes the arguments in reverse order
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request, out);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()) + "; see --help");
  }
}

}  // namespace

int run(const Words& command) {
  CLI::App app(
      "Tallybench: the fastest correct way to count, bin, search or look up your data on this machine.",
      "tally");
  app.require_subcommand(0, 1);
  bool list_json = false;
  Words list_load;
  VerifyFlags verify_flags;
  BenchFlags bench_flags;
  GenerateFlags generate_flags;
  SolveFlags solve_flags;
  BenchFlags profile_flags;
  BenchFlags tune_flags;
  bench_flags.command = profile_flags.command = command;
  CLI::App& lister = *app.add_subcommand("list", "Show the problems, variants and datasets");
  lister.add_flag("--json", list_json, "Print the variants as JSON");
  add_load(lister, list_load);
  add_verify(*app.add_subcommand("verify", "Check variants against the reference"), verify_flags);
  add_bench(*app.add_subcommand("bench", "Verify, time and record a matrix of cells"), bench_flags);
  add_profile(*app.add_subcommand("profile", "Say what limits a variant, beside the champion"),
              profile_flags);
  add_cell_flags(*app.add_subcommand("tune", "Search a variant's tunables for the fastest values"),
                 tune_flags, "The time for the search (default 60)");
  add_generate(*app.add_subcommand("generate", "Write a dataset to a file"), generate_flags);
  CLI::App& solver = *app.add_subcommand("solve", "Answer a problem for your own file");
  add_load(solver, solve_flags.load);
  add_solve(solver, solve_flags);

  if (!parse(app, command, std::cout)) return done;
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return bad_input;
  }
  const int code = app.got_subcommand("list")       ? list(list_json, list_load)
                   : app.got_subcommand("verify")   ? verify(verify_flags)
                   : app.got_subcommand("bench")    ? bench(bench_flags)
                   : app.got_subcommand("profile")  ? profile(profile_flags)
                   : app.got_subcommand("tune")     ? tune(tune_flags)
                   : app.got_subcommand("generate") ? generate(generate_flags)
                                                    : solve(solve_flags);
  if (!std::cout.flush()) throw InputError("cannot write to standard output");
  return code;
}

std::optional<SolveFlags> parse_solve(const Words& command, const std::string& name,
                                      const std::string& summary, std::ostream& out) {
  CLI::App app(summary, name);
  app.require_subcommand(1);
  SolveFlags flags;
  add_solve(*app.add_subcommand("solve", "Answer a problem for your own file"), flags);
  return parse(app, command, out) ? std::optional(flags) : std::nullopt;
}

Failure current_failure() {
  try {
    throw;
  } catch (const InputError& error) {
    return {error.what(), bad_input};
  } catch (const Unavailable& error) {
    return {error.what(), bad_input};
  } catch (const std::filesystem::filesystem_error& error) {
    return {printable(error.path1().string()) + ": " + error.code().message(), bad_input};
  } catch (const std::bad_alloc&) {
    return {host::allocation_failure().what(), bad_input};
  } catch (const python::Raised& error) {
    return {fmt::to_string(fmt::join(error.traceback, "\n")), variant_failed};
  } catch (const std::exception& error) {
    return {error.what(), variant_failed};
  }
}

}  // namespace tally::cli
