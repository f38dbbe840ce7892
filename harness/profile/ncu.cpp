#include "harness/profile/ncu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "harness/api/errors.hpp"
#include "harness/machine/process.hpp"
#include "harness/matrix/group_by.hpp"

namespace tally::profiling {
namespace {

using Metrics = std::vector<std::pair<std::string, std::string>>;  // our key, and ncu's metric

const std::string of_peak = ".pct_of_peak_sustained_elapsed";
// Percentages. Over several launches, they are averaged by time.
const Metrics shares = {{"memory_use", "dram__throughput.avg" + of_peak},
                        {"l2_use", "lts__throughput.avg" + of_peak},
                        {"l1_use", "l1tex__throughput.avg" + of_peak},
                        {"issue_use", "sm__issue_active.avg" + of_peak},
                        {"integer_use", "sm__pipe_alu_cycles_active.avg" + of_peak},
                        {"double_use", "sm__pipe_fp64_cycles_active.avg" + of_peak},
                        {"atomic_use", "lts__d_atomic_input_cycles_active.max" + of_peak},
                        {"occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"}};
// Over several launches, these are added.
const Metrics counts = {{"time_ns", "gpu__time_duration.sum"},
                        {"bytes", "dram__bytes.sum"},
                        {"global_atomics", "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum"},
                        {"global_atomics", "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum"},
                        {"shared_atomics", "smsp__inst_executed_op_shared_atom.sum"},
                        {"wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"},
                        {"conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"}};
// The most blocks on a multiprocessor that each allows.
const Metrics occupancy_limits = {{"warps", "launch__occupancy_limit_warps"},
                                  {"registers", "launch__occupancy_limit_registers"},
                                  {"shared memory", "launch__occupancy_limit_shared_mem"},
                                  {"block size", "launch__occupancy_limit_blocks"}};
const Metrics shape = {{"waves", "launch__waves_per_multiprocessor"},
                       {"blocks", "launch__grid_size"},
                       {"threads", "launch__block_size"},
                       {"registers", "launch__registers_per_thread"},
                       {"shared_bytes", "launch__shared_mem_per_block_static"},
                       {"shared_bytes", "launch__shared_mem_per_block_dynamic"}};
const Metrics stalls = [] {
  Metrics all;
  for (const char* name : {"long_scoreboard", "short_scoreboard", "lg_throttle", "mio_throttle",
                           "tex_throttle", "math_pipe_throttle", "barrier", "membar", "drain", "wait",
                           "branch_resolving", "no_instruction", "not_selected"})
    all.emplace_back(name, fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", name));
  return all;
}();

struct Launch {
  std::string id;
  std::string kernel;
  std::map<std::string, double> values = {};  // by metric; one that the card lacks is 0

  // By our keys. Metrics with one key are added.
  std::map<std::string, double> read(const Metrics& metrics) const {
    std::map<std::string, double> found;
    for (const auto& [key, metric] : metrics) found[key] += values.contains(metric) ? values.at(metric) : 0;
    return found;
  }
  double time() const { return read(counts).at("time_ns"); }
};

// The CSV has a line for each launch and metric, whose every field is quoted.
std::vector<Launch> launches_in(const std::string& log) {
  std::vector<Launch> launches;
  Words header;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('"')) continue;
    Words fields;
    std::istringstream in(line);
    for (std::string field; in >> std::quoted(field, '"', '\0'); in.ignore()) fields.push_back(field);
    if (header.empty()) header = fields;
    if (fields == header || fields.size() != header.size()) continue;
    const auto field = [&](const char* name) {
      return fields.at(std::ranges::find(header, name) - header.begin());
    };
    if (launches.empty() || launches.back().id != field("ID"))
      launches.push_back({field("ID"), field("Kernel Name")});
    std::string number = field("Metric Value");
    std::erase(number, ',');
    if (const double value = std::strtod(number.c_str(), nullptr); std::isfinite(value))
      launches.back().values[field("Metric Name")] = value;
  }
  return launches;
}

double rounded(double share) { return std::round(share * 1000) / 1000; }

Json kernel_of(const std::vector<Launch>& launches, double all_ns, double input_bytes) {
  std::map<std::string, double> sums;
  for (const Launch& launch : launches) {
    for (const auto& [key, value] : launch.read(counts)) sums[key] += value;
    for (const Metrics* averaged : {&shares, &stalls}) {
      for (const auto& [key, value] : launch.read(*averaged)) sums[key] += value * launch.time();
    }
  }
  const double ns = std::max(1.0, sums["time_ns"]);
  Json kernel = {{"name", short_name(launches.front().kernel)},
                 {"launches", launches.size()},
                 {"time_ns", std::llround(ns)},
                 {"time_share", rounded(ns / all_ns)},
                 {"traffic", rounded(sums["bytes"] / input_bytes)}};
  for (const auto& [key, metric] : shares) kernel[key] = rounded(sums[key] / ns / 100);
  const Launch& longest = *std::ranges::max_element(launches, {}, &Launch::time);
  auto numbers = longest.read(shape);
  auto limits = longest.read(occupancy_limits);
  kernel["occupancy_limit"] =
      numbers["waves"] < 0.99
          ? "grid size"
          : std::ranges::min(
                occupancy_limits, {}, [&](const auto& limit) { return limits[limit.first]; })
                .first;
  for (const char* key : {"blocks", "threads", "registers", "shared_bytes"})
    kernel[key] = std::llround(numbers[key]);
  for (const char* key : {"global_atomics", "shared_atomics"}) kernel[key] = std::llround(sums[key]);
  kernel["bank_conflicts"] = rounded(std::min(1.0, sums["conflicts"] / std::max(1.0, sums["wavefronts"])));
  double stalled = 1e-9;
  for (const auto& [key, metric] : stalls) stalled += sums[key];
  const std::string stall =
      std::ranges::max(stalls, {}, [&](const auto& each) { return sums[each.first]; }).first;
  kernel.update({{"stall", stall}, {"stall_share", rounded(sums[stall] / stalled)}});
  return kernel;
}

}  // namespace

std::string run_under_ncu(const Words& arguments) {
  Words names;
  for (const Metrics* metrics : {&shares, &counts, &occupancy_limits, &shape, &stalls}) {
    for (const auto& [key, metric] : *metrics) names.push_back(metric);
  }
  // The harness does not lock the clocks, so ncu must not. The C locale fixes how it prints numbers.
  Words command = {"env",
                   "LC_ALL=C",
                   "ncu",
                   "--target-processes=all",
                   "--profile-from-start=off",
                   "--clock-control=none",
                   "--csv",
                   "--print-units=base",
                   fmt::format("--metrics={}", fmt::join(names, ",")),
                   std::filesystem::read_symlink("/proc/self/exe")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  if (run_program({"ncu", "--version"}).start_error != 0) {
    throw Unavailable(
        "there is no ncu on PATH. It is Nsight Compute's command, which comes with the CUDA toolkit, "
        "often in /usr/local/cuda/bin, and as conda-forge's nsight-compute");
  }
  const auto [start_error, succeeded, log] = run_program(command);
  if (log.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw Unavailable(
        "this user may not read the GPU's counters. Run as root, in a container with --cap-add=SYS_ADMIN, or "
        "load the driver with NVreg_RestrictProfilingToAdminUsers=0");
  }
  if (!launches_in(log).empty()) return log;
  const std::size_t error = std::min(log.find("==ERROR=="), log.size());
  if (!succeeded && error == log.size())
    throw Unavailable("ncu crashed. Profile the variants one at a time, or try another --size");
  throw Unavailable("ncu profiled no kernel. " + printable(log.substr(error, log.find('\n', error) - error)));
}

std::map<u32, Json> kernels_in(const std::string& log, const std::map<u32, double>& input_bytes) {
  std::map<u32, std::vector<Launch>> marked;
  u32 number = 0;
  for (const Launch& launch : launches_in(log)) {
    if (short_name(launch.kernel) == "tally_mark") {
      number = static_cast<u32>(launch.read(shape).at("blocks"));
    } else if (input_bytes.contains(number)) {
      marked[number].push_back(launch);
    }
  }
  std::map<u32, Json> all;
  for (const auto& [mark, launches] : marked) {
    double ns = 0;
    for (const Launch& launch : launches) ns += std::max(1.0, launch.time());
    std::vector<Json> kernels;
    for (const std::vector<Launch>& alike : group_by(launches, &Launch::kernel))
      kernels.push_back(kernel_of(alike, ns, std::max(1.0, input_bytes.at(mark))));
    std::ranges::sort(kernels, std::greater(),
                      [](const Json& kernel) { return kernel.at("time_ns").get<u64>(); });
    all[mark] = kernels;
  }
  return all;
}

std::string short_name(const std::string& kernel) {
  // It drops all in brackets, and keeps the last word.
  std::string word;
  int depth = 0;
  bool ended = false;
  for (const char letter : kernel) {
    depth += letter == '<' || letter == '(' ? 1 : 0;
    const bool in_word =
        depth == 0 && (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_');
    if (in_word && ended) word.clear();
    if (in_word) word += letter;
    ended = !in_word;
    depth -= depth > 0 && (letter == '>' || letter == ')') ? 1 : 0;
  }
  return word;
}

}  // namespace tally::profiling
