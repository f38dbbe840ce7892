#include "harness/profile/counters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/api/errors.hpp"
#include "harness/matrix/group_by.hpp"

namespace tally::profiling {
namespace {

using Launches = std::vector<Launch>;
using Metrics = std::vector<std::pair<std::string, std::string>>;  // our key, and ncu's metric

constexpr double noise_ns = 5000;  // between two timings of one launch

const std::string duration = "gpu__time_duration.sum";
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
const Metrics counts = {{"time_ns", duration},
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

// One that the card lacks is 0.
double value_of(const Launch& launch, const std::string& metric) {
  return launch.values.contains(metric) ? launch.values.at(metric) : 0;
}

// By our keys. Metrics with one key are added.
std::map<std::string, double> read(const Launch& launch, const Metrics& metrics) {
  std::map<std::string, double> found;
  for (const auto& [key, metric] : metrics) found[key] += value_of(launch, metric);
  return found;
}

double time_of(const Launch& launch) { return std::max(1.0, value_of(launch, duration)); }

double total_time(const Launches& launches) {
  double ns = 0;
  for (const Launch& launch : launches) ns += time_of(launch);
  return ns;
}

// Half of the launches' time is spent in those that are no longer than this.
double typical_time(Launches launches) {
  std::ranges::sort(launches, {}, time_of);
  double left = total_time(launches) / 2;
  return time_of(
      *std::ranges::find_if(launches, [&](const Launch& launch) { return (left -= time_of(launch)) <= 0; }));
}

template <class Key>
Launches those_with(const Launches& launches, Key Launch::* key, const Key& value) {
  Launches kept;
  std::ranges::copy_if(launches, std::back_inserter(kept),
                       [&](const Launch& each) { return each.*key == value; });
  return kept;
}

double rounded(double share) { return std::round(share * 1000) / 1000; }

// If a kernel has more launches than samples, its counts are scaled to the time of all.
Json kernel_of(const Launches& samples, const Launches& timed, double input_bytes) {
  const double scale = samples.size() < timed.size() ? total_time(timed) / total_time(samples) : 1;
  std::map<std::string, double> sums;
  for (const Launch& sample : samples) {
    for (const auto& [key, value] : read(sample, counts)) sums[key] += scale * value;
    for (const Metrics* averaged : {&shares, &stalls}) {
      for (const auto& [key, value] : read(sample, *averaged)) sums[key] += scale * value * time_of(sample);
    }
  }
  const double ns = std::max(1.0, sums["time_ns"]);
  Json kernel = {{"name", short_name(samples.front().kernel)},
                 {"launches", std::max(samples.size(), timed.size())},
                 {"time_ns", std::llround(ns)},
                 {"traffic", rounded(sums["bytes"] / input_bytes)}};
  for (const auto& [key, metric] : shares) kernel[key] = rounded(sums[key] / ns / 100);
  const Launch& longest = *std::ranges::max_element(samples, {}, time_of);
  auto numbers = read(longest, shape);
  auto limits = read(longest, occupancy_limits);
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

Words timing_flags() { return {"--metrics=" + duration}; }

Words counting_flags() {
  Words names;
  for (const Metrics* metrics : {&shares, &counts, &occupancy_limits, &shape, &stalls}) {
    for (const auto& [key, metric] : *metrics) names.push_back(metric);
  }
  return {fmt::format("--metrics={}", fmt::join(names, ","))};
}

Words sampling_flags(const Launches& timed, std::size_t marks) {
  // ncu numbers each kernel's launches from 1, and takes one list of numbers for all kernels, the mark's too.
  std::set<std::size_t> numbers;
  for (std::size_t number = 1; number <= marks; ++number) numbers.insert(number);
  for (const Launches& of_kernel : group_by(timed, &Launch::kernel)) {
    std::size_t number = 0;
    for (const Launches& marked : group_by(of_kernel, &Launch::mark)) {
      const double ns = typical_time(marked);
      std::vector<std::size_t> typical;
      for (const Launch& launch : marked) {
        ++number;
        if (std::abs(time_of(launch) - ns) <= ns / 3 + noise_ns) typical.push_back(number);
      }
      if (std::ranges::find_first_of(typical, numbers) == typical.end()) numbers.insert(typical.front());
    }
  }
  Words flags = counting_flags();
  flags.insert(flags.end(),
               {"--kernel-name-base=demangled", fmt::format("--kernel-id=:::{}", fmt::join(numbers, "|"))});
  return flags;
}

double unread_share(u32 mark, const Launches& timed, const Launches& sampled) {
  const Launches all = those_with(timed, &Launch::mark, mark);
  double unread_ns = 0;
  for (const Launches& launches : group_by(all, &Launch::kernel)) {
    const double least_ns = typical_time(launches) / 2 - noise_ns;
    const auto stands_for_them = [&](const Launch& sample) {
      return sample.mark == mark && sample.kernel == launches.front().kernel && time_of(sample) >= least_ns;
    };
    if (std::ranges::none_of(sampled, stands_for_them)) unread_ns += total_time(launches);
  }
  return all.empty() ? 1 : unread_ns / total_time(all);
}

std::vector<Json> kernels_of(u32 mark, const Launches& timed, const Launches& sampled, double input_bytes) {
  if (unread_share(mark, timed, sampled) > 0.05)
    throw Unavailable("ncu missed its kernels, or some of them. Profile it alone, or try another --size");
  const Launches all = those_with(timed, &Launch::mark, mark);
  std::vector<Json> kernels;
  double ns = 0;
  for (const Launches& samples : group_by(those_with(sampled, &Launch::mark, mark), &Launch::kernel)) {
    const Launches launches = those_with(all, &Launch::kernel, samples.front().kernel);
    kernels.push_back(kernel_of(samples, launches, std::max(1.0, input_bytes)));
    ns += kernels.back().at("time_ns").get<double>();
  }
  for (Json& kernel : kernels) kernel["time_share"] = rounded(kernel.at("time_ns").get<double>() / ns);
  std::ranges::sort(kernels, std::greater(),
                    [](const Json& kernel) { return kernel.at("time_ns").get<u64>(); });
  return kernels;
}

}  // namespace tally::profiling
