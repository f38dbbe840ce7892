#include "harness/profile/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/api/units.hpp"

namespace tally::profiling {
namespace {

constexpr double busy = 0.6;

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share < 0.01 ? 1 : 0); }

Limit limit_of_kernel(const Json& kernel) {
  const auto of = [&](const char* key) { return kernel.at(key).get<double>(); };
  const double arithmetic = std::max({of("issue_use"), of("integer_use"), of("double_use")});
  const double most = std::max({of("memory_use"), of("l2_use"), of("l1_use"), arithmetic});
  const auto leads = [&](double use) { return use >= busy && use == most; };
  const std::string stall = kernel.at("stall");
  // Near its peak, memory is the limit even if another unit is a little busier.
  if (of("memory_use") >= 0.8 || leads(of("memory_use")))
    return {"memory",
            fmt::format("memory bandwidth: it uses {} of the peak, and moves the input's size {:.1f} times",
                        percent(of("memory_use")), of("traffic"))};
  if (of("global_atomics") > 0 && of("atomic_use") >= std::max(0.2, most / 2))
    return {"atomics", fmt::format("global atomics: the busiest slice of L2 spends {} of its time on them",
                                   percent(of("atomic_use")))};
  if (leads(of("l2_use")))
    return {"l2", fmt::format("requests to L2, which is {} busy", percent(of("l2_use")))};
  // With fewer conflicts, the accesses themselves are the cost, as in a compare-and-swap loop on floats.
  if (leads(of("l1_use")) && of("bank_conflicts") >= 0.5 && of("shared_bytes") > 0)
    return {"bank_conflicts", fmt::format("bank conflicts, which take {} of shared memory's cycles",
                                          percent(of("bank_conflicts")))};
  if (leads(of("l1_use")))
    return {"l1", fmt::format("L1 and shared memory, which are {} busy", percent(of("l1_use")))};
  if (leads(arithmetic)) {
    const char* const unit = arithmetic == of("issue_use")     ? "the warp schedulers"
                             : arithmetic == of("integer_use") ? "the integer units"
                                                               : "the double units";
    return {"instructions", fmt::format("instructions: {} are {} busy", unit, percent(arithmetic))};
  }
  if (of("occupancy") < 0.25)
    return {"occupancy", fmt::format("occupancy: its {} allows only {}, too few warps to hide latency",
                                     to_text(kernel.at("occupancy_limit")), percent(of("occupancy")))};
  return {"latency", fmt::format("latency: no unit is over {} busy, and warps mostly wait for {}",
                                 percent(most), meaning_of_stall(stall))};
}

}  // namespace

std::string meaning_of_stall(const std::string& stall) {
  static const std::map<std::string, std::string> meanings = {
      {"long_scoreboard", "global memory"},
      {"short_scoreboard", "shared memory"},
      {"lg_throttle", "the queue of global accesses"},
      {"mio_throttle", "the queue of shared accesses"},
      {"tex_throttle", "the texture queue"},
      {"math_pipe_throttle", "an arithmetic unit"},
      {"barrier", "a barrier"},
      {"membar", "a memory fence"},
      {"drain", "their last stores"},
      {"wait", "an earlier result"},
      {"branch_resolving", "a branch"},
      {"no_instruction", "instruction fetch"},
      {"not_selected", "their turn to issue"}};
  return meanings.at(stall);
}

Limit limit_of_kernels(const Json& kernels, double call_ns) {
  constexpr double launch_ns = 5000;  // a kernel that does nothing takes half of this
  double ns = 0;
  double launches = 0;
  for (const Json& kernel : kernels) {
    ns += kernel.at("time_ns").get<double>();
    launches += kernel.at("launches").get<double>();
  }
  if (ns < call_ns / 2)
    return {"host", fmt::format("The limit is outside its kernels, which take {} of a call: the rest is the "
                                "host, copies or fills.",
                                percent(ns / call_ns))};
  if (ns < launches * launch_ns)
    return {
        "launches",
        fmt::format(
            "The limit is launching: its kernels last only {} each, so the input is too small to judge them.",
            format_duration(ns / launches))};
  const Json& longest = kernels.front();
  Limit limit = limit_of_kernel(longest);
  const double share = longest.at("time_share");
  limit.sentence =
      fmt::format("{}{} is limited by {}.", to_text(longest.at("name")),
                  share < 0.95 ? ", with " + percent(share) + " of the time," : "", limit.sentence);
  return limit;
}

Limit limit_of_scaling(const Json& scaling, double ceiling) {
  const auto rate = [](const Json& run) { return run.at("bytes_per_second").get<double>(); };
  const auto threads = [](const Json& run) { return run.at("threads").get<int>(); };
  const auto counted = [&](const Json& run) {
    return fmt::format("{} thread{}", threads(run), threads(run) == 1 ? "" : "s");
  };
  for (const Json& run : scaling) {
    if (rate(run) >= 0.8 * ceiling)
      return {"memory", fmt::format("The limit is memory bandwidth: it reaches {} of the ceiling on {}.",
                                    percent(rate(run) / ceiling), counted(run))};
  }
  const Json& first = scaling.front();
  const Json& last = scaling.back();
  const double gain = rate(last) / rate(first);
  if (scaling.size() == 1)
    return {"threads", fmt::format("The limit is the work of {}, at {} of the ceiling.", counted(last),
                                   percent(rate(last) / ceiling))};
  const std::string how = fmt::format("{} are {:.2f} times as fast as {}, at {} of the ceiling",
                                      counted(last), gain, threads(first), percent(rate(last) / ceiling));
  if (gain - 1 >= 0.5 * (1.0 * threads(last) / threads(first) - 1))
    return {"instructions", "The limit is each thread's own work: " + how + "."};
  if (gain < 1)
    return {"scaling", "The limit is contention, among its threads or with other programs: " + how + "."};
  return {"scaling", "The limit is what threads share, such as a merge, a lock or a cache: " + how + "."};
}

}  // namespace tally::profiling
