#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/profile/limits.hpp"
#include "harness/profile/ncu.hpp"

namespace tally::profiling {
namespace {

// The lines of one launch, as ncu prints them.
std::string launch(int id, const std::string& kernel, const std::map<std::string, std::string>& metrics) {
  std::string lines;
  for (const auto& [name, value] : metrics)
    lines += fmt::format("\"{}\",\"{}\",\"{}\",\"\",\"{}\"\n", id, kernel, name, value);
  return lines;
}

TEST(Ncu, LaunchesAreMergedByKernelAndPartedByMarks) {
  const std::string count = "void words::<unnamed>::count<tally::Reading<0>>(tally::Span<const char>, int *)";
  const std::string memory = "dram__throughput.avg.pct_of_peak_sustained_elapsed";
  const std::string log =
      "==PROF== Connected\n\"ID\",\"Kernel Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n" +
      launch(0, "device::<unnamed>::tally_mark()", {{"launch__grid_size", "7"}}) +
      launch(1, "reset(int)", {{"gpu__time_duration.sum", "1000"}, {memory, "n/a"}}) +
      launch(2, count, {{"gpu__time_duration.sum", "1,000"}, {memory, "10"}, {"dram__bytes.sum", "100"}}) +
      launch(3, count,
             {{"gpu__time_duration.sum", "3,000"},
              {memory, "90"},
              {"dram__bytes.sum", "200"},
              {"launch__waves_per_multiprocessor", "1"},
              {"launch__occupancy_limit_warps", "8"},
              {"launch__occupancy_limit_registers", "2"},
              {"launch__occupancy_limit_shared_mem", "3"},
              {"launch__occupancy_limit_blocks", "32"},
              {"smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio", "3"},
              {"smsp__average_warps_issue_stalled_wait_per_issue_active.ratio", "1"}}) +
      launch(4, "device::<unnamed>::tally_mark()", {{"launch__grid_size", "2"}}) +
      launch(5, count, {{"gpu__time_duration.sum", "5"}});
  const std::map<u32, Json> found = kernels_in(log, {{7, 100}, {2, 100}});
  ASSERT_EQ(found.at(7).size(), 2U);
  EXPECT_EQ(found.at(2)[0]["time_ns"], 5);
  const Json want = {{"name", "count"},    {"launches", 2},      {"time_share", 0.8},
                     {"traffic", 3},       {"memory_use", 0.7},  {"occupancy_limit", "registers"},
                     {"stall", "barrier"}, {"stall_share", 0.75}};
  for (const auto& item : want.items()) EXPECT_EQ(found.at(7)[0].at(item.key()), item.value()) << item.key();
}

Limit limit_with(const Json& changes, double call_ns = 1e6) {
  Json kernel = {{"name", "count"},
                 {"launches", 1},
                 {"time_ns", 1e6},
                 {"time_share", 1},
                 {"stall", "barrier"},
                 {"occupancy", 0.5},
                 {"occupancy_limit", "registers"},
                 {"shared_bytes", 1}};
  for (const char* key : {"traffic", "memory_use", "l2_use", "l1_use", "issue_use", "integer_use",
                          "double_use", "atomic_use", "global_atomics", "bank_conflicts"})
    kernel[key] = 0.1;
  kernel.update(changes);
  return limit_of_kernels(Json::array({kernel}), call_ns);
}

TEST(Limits, TheFirstRuleThatHoldsNamesTheLimit) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"launches", R"({"launches": 1000})"},
      {"memory", R"({"memory_use": 0.85, "l2_use": 0.9})"},
      {"atomics", R"({"atomic_use": 0.4, "l2_use": 0.7})"},
      {"l2", R"({"atomic_use": 0.3, "l2_use": 0.7})"},
      {"l1", R"({"l1_use": 0.9, "issue_use": 0.7})"},
      {"bank_conflicts", R"({"l1_use": 0.9, "bank_conflicts": 0.6})"},
      {"l1", R"({"l1_use": 0.99, "bank_conflicts": 0.35})"},
      {"instructions", R"({"l1_use": 0.7, "double_use": 0.9})"},
      {"occupancy", R"({"occupancy": 0.1})"},
      {"latency", R"({"l1_use": 0.5})"}};
  for (const auto& [name, changes] : cases) EXPECT_EQ(limit_with(Json::parse(changes)).name, name) << changes;
  EXPECT_EQ(limit_with(Json::object(), 3e6).name, "host");
  EXPECT_EQ(limit_with({{"time_share", 0.6}, {"l2_use", 0.7}}).sentence,
            "count, with 60% of the time, is limited by requests to L2, which is 70% busy.");
}

TEST(Limits, ScalingIsHeldAgainstTheCeiling) {
  const auto limit = [](double on_eight) {
    return limit_of_scaling(
               {{{"threads", 1}, {"bytes_per_second", 1}}, {{"threads", 8}, {"bytes_per_second", on_eight}}},
               10)
        .name;
  };
  EXPECT_EQ(limit(8), "memory");
  EXPECT_EQ(limit(6), "instructions");
  EXPECT_EQ(limit(2), "scaling");
  const Json slower = {{{"threads", 1}, {"bytes_per_second", 1}},
                       {{"threads", 2}, {"bytes_per_second", 0.04}}};
  EXPECT_EQ(limit_of_scaling(slower, 10).sentence,
            "The limit is contention, among its threads or with other programs: 2 threads are 0.04 times as "
            "fast as 1, at 0.4% of the ceiling.");
}

}  // namespace
}  // namespace tally::profiling
