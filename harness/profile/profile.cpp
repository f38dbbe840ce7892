#include "harness/profile/profile.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <iostream>

#include "harness/machine/device.hpp"
#include "harness/machine/launches.hpp"
#include "harness/machine/process.hpp"
#include "harness/profile/counters.hpp"
#include "harness/profile/limits.hpp"
#include "harness/profile/print.hpp"
#include "harness/profile/profile_file.hpp"
#include "harness/record/ranking.hpp"
#include "harness/record/rows.hpp"
#include "harness/run/trials.hpp"

namespace tally::profiling {
namespace {

// The profiler runs a launch several times, and restores the device's memory between them.
constexpr double profiler_timeout_factor = 40;

// For the cell at that place in the plan. A mark is a number of blocks, so it cannot be 0.
u32 mark_of(std::size_t place) { return static_cast<u32>(place + 1); }

// A cell's row without its samples. Profiles are not results: they have one short round.
Json brief(const Json& row) {
  Json kept = Json::object();
  for (const char* key : {"name", "problem", "variant", "backend", "peer", "champion", "language", "tuning",
                          "default_tuning", "dataset", "params", "size", "feed", "threads", "status",
                          "reason", "traceback", "real_time", "bytes_per_second"}) {
    if (row.contains(key)) kept[key] = row.at(key);
  }
  return kept;
}

bool is_counted(const Json& row) { return row.at("backend") == "cuda" && is_measured(row); }

void set_limit(Json& profile, const Limit& limit) {
  profile.update({{"limit", limit.name}, {"sentence", limit.sentence}});
}

// That of the profile's feed on a CPU, or infinity if there is none.
double cpu_ceiling_of(const Json& profile, const Json& ceilings) {
  return ceilings.value(find_feed(to_text(profile.at("feed"))).cpu_ceiling, HUGE_VAL);
}

// The kernels of a call, with no counters.
Json shapes_of(const Cell& cell, PreparedInput& prepared) {
  VariantInstance instance(*cell.problem, cell.config, prepared.data().setup, prepared.items());
  const AnyInput input = prepared.prefix(cell.config.space(), prepared.items());
  const auto call = [&] { instance.call(input); };
  instance.run(input);
  Json kernels = Json::array();
  const auto launches = device::launches_of(call, [&] { instance.construct(); });
  for (const std::vector<device::Launch>& alike : group_by(launches, &device::Launch::kernel)) {
    const device::Launch& launch = alike.front();
    const std::unique_ptr<char, void (*)(void*)> plain(
        abi::__cxa_demangle(launch.kernel.c_str(), nullptr, nullptr, nullptr), std::free);
    kernels.push_back({{"name", short_name(plain ? plain.get() : launch.kernel)},
                       {"launches", alike.size()},
                       {"blocks", launch.blocks},
                       {"threads", launch.threads},
                       {"registers", launch.registers},
                       {"shared_bytes", launch.shared_bytes},
                       {"occupancy", launch.occupancy}});
  }
  return {{"status", "ok"}, {"kernels", kernels}};
}

// The profiles of one input.
struct InputProfiles {
  using Indices = std::vector<std::size_t>;

  const Plan& plan;
  const BenchSettings& settings;
  const Cells& cells;
  Trials trials;
  std::vector<Json> rows = trials.time(cells, 1);

  // Each Python variant has the profiler to itself, since ncu can crash on a mixture of frameworks.
  void add_kernels() {
    Indices counted;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (is_counted(rows[i])) counted.push_back(i);
    }
    const auto run_of = [&](std::size_t i) { return cells[i].config.variant->python ? i : rows.size(); };
    for (const Indices& together : group_by(counted, run_of)) {
      try {
        add_counters(together);
      } catch (const Unavailable& error) {
        for (const std::size_t i : together) add_shapes(i, error.what());
      }
    }
  }

  void add_counters(const Indices& together) {
    Words arguments(settings.command.begin() + 1, settings.command.end());
    const auto place_of = [&](std::size_t i) {
      return std::ranges::find(plan.cells, cells[i].name(), &Cell::name) - plan.cells.begin();
    };
    for (const std::size_t i : together)
      arguments.insert(arguments.begin() + 1, fmt::format("{}={}", counted_cells_flag, place_of(i)));
    const std::vector<Launch> timed = run_under_ncu(timing_flags(), arguments);
    std::vector<Launch> sampled = run_under_ncu(sampling_flags(timed, together.size()), arguments);
    // With CuPy or JAX, ncu 2025.3 can pass over a launch that follows one outside the sample.
    if (cells[together.front()].config.variant->python &&
        unread_share(timed.front().mark, timed, sampled) > 0)
      sampled = run_under_ncu(counting_flags(), arguments);
    for (const std::size_t i : together) {
      try {
        const Json kernels = kernels_of(mark_of(place_of(i)), timed, sampled, rows[i].at("size"));
        rows[i] = brief(rows[i]);
        rows[i]["kernels"] = kernels;
        set_limit(rows[i], limit_of_kernels(kernels, rows[i].at("real_time")));
      } catch (const Unavailable& error) {
        add_shapes(i, error.what());
      }
    }
  }

  void add_shapes(std::size_t i, const std::string& why) {
    const Json outcome = trials.run({cells[i]}, [&](std::size_t, const Heartbeat&) {
      return shapes_of(cells[i], trials.test().prepared);
    })[0];
    rows[i] = brief(rows[i]);
    rows[i].update({{"kernels", outcome.value("kernels", Json::array())},
                    {"sentence", "Its limit is not known, since " + why + "."}});
  }
};

// A CPU variant's rows become one: that of the most threads, with the scaling.
std::vector<Json> profiles_of(const std::vector<Json>& rows, const Json& ceilings) {
  std::vector<Json> profiles;
  for (std::vector<Json>& alike :
       group_by(rows, [](const Json& row) { return std::tuple(label_of(row), row.at("feed")); })) {
    std::ranges::sort(alike, {}, [](const Json& row) {
      return std::tuple(is_failure(row), is_measured(row), row.at("threads"));
    });
    Json& profile = profiles.emplace_back(is_counted(alike.back()) ? alike.back() : brief(alike.back()));
    if (!is_measured(profile) || is_counted(profile)) continue;
    const double ceiling = cpu_ceiling_of(profile, ceilings);
    if (ceiling == HUGE_VAL) {
      profile["sentence"] = "Its limit is not known, since its feed has no ceiling.";
      continue;
    }
    for (const Json& row : alike) {
      if (is_measured(row))
        profile["scaling"].push_back(
            {{"threads", row.at("threads")}, {"bytes_per_second", row.at("bytes_per_second")}});
    }
    set_limit(profile, limit_of_scaling(profile.at("scaling"), ceiling));
  }
  return profiles;
}

// Each variant comes after its champion, so that the last line is its own.
void print_all(std::vector<Json> profiles, const Json& ceilings) {
  std::ranges::sort(profiles, {}, [](const Json& profile) {
    return std::pair(!profile.at("champion").get<bool>(), to_text(profile.at("name")));
  });
  for (const std::vector<Json>& together :
       group_by(profiles, [](const Json& profile) { return profile.at("feed"); })) {
    std::cout << to_text(together.front().at("problem")) << ": " << title_of(&together.front()) << "\n\n";
    for (const Json& profile : together) {
      const auto champion = std::ranges::find_if(together, [&](const Json& other) {
        return other.at("champion") && other.at("backend") == profile.at("backend") && is_measured(other);
      });
      print_profile(std::cout, profile, champion == together.end() ? nullptr : &*champion,
                    cpu_ceiling_of(profile, ceilings));
    }
  }
  std::cout << std::flush;
}

}  // namespace

bool run_profile(const Plan& plan, const BenchSettings& settings) {
  const auto uses_gpu = [](const Cell& cell) { return cell.config.uses_gpu(); };
  BenchSettings needs = settings;
  needs.require_gpu |= std::ranges::all_of(plan.cells, uses_gpu);
  const Json gpu = probe_gpu(needs);
  const RunFolder folder(settings.out ? *settings.out : create_new_folder("profile").string());
  const Json ceilings =
      std::ranges::all_of(plan.cells, uses_gpu) ? Json::object() : ceilings_for(plan, false);
  bool passed = true;
  for (const Cells& of_problem : group_by(plan.cells, &Cell::problem)) {
    Json context = make_context(*of_problem.front().problem, plan.matrix, settings.command, gpu);
    if (settings.input)
      context["input_checksum"] = hex(input_checksum(*of_problem.front().problem, *settings.input));
    ProfileFile file(folder.path(), context, settings.if_present == IfPresent::overwrite);
    for (const Cells& cells : group_by(of_problem, &Cell::input_key)) {
      std::vector<Json> rows;
      try {
        InputProfiles input{
            plan, settings, cells, {cells.front(), settings.input, gpu, settings.timeout_seconds}};
        input.add_kernels();
        rows = input.rows;
      } catch (const Unavailable& error) {
        for (const Cell& cell : cells)
          rows.push_back(make_row(cell, unmeasured_outcome("skipped", error.what())));
      }
      const std::vector<Json> profiles = profiles_of(rows, ceilings);
      print_all(profiles, ceilings);
      for (const Json& profile : profiles) file.add(profile);
      file.write(ceilings);
      passed &= std::ranges::none_of(profiles, is_failure);
    }
    note("Profiles: " + printable(file.path().string()));
  }
  return passed;
}

void run_counted_calls(const Plan& plan, const std::vector<std::size_t>& indices,
                       const BenchSettings& settings) {
  exit_when_output_is_unread();        // or a crash of ncu would leave it waiting, with the GPU's memory
  dup2(STDERR_FILENO, STDOUT_FILENO);  // or what a variant prints would be in the log
  device::choose(settings.device.value_or(0));
  const Cell& first = plan.cells.at(indices.front());
  PreparedInput prepared(*first.problem, first.data(settings.input));
  // The calls are not made in a worker, since ncu takes 0.1 s longer over each launch in a child process.
  // An alarm therefore ends one that hangs.
  for (const std::size_t index : indices) {
    const Cell& cell = plan.cells.at(index);
    alarm(static_cast<unsigned>(std::clamp(profiler_timeout_factor * settings.timeout_seconds, 1.0, 1e6)));
    const auto feed = cell.feed->make(prepared, cell.config, prepared.items());
    feed->prepare();
    feed->run();  // to compile, allocate and load
    feed->prepare();
    device::profile(true);
    device::mark(mark_of(index));
    feed->run();
    device::profile(false);
  }
  _exit(0);  // as a worker does, so that no library's threads are waited for
}

}  // namespace tally::profiling
