#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/api/errors.hpp"
#include "harness/profile/counters.hpp"
#include "harness/profile/limits.hpp"
#include "harness/profile/profile_file.hpp"

namespace tally::profiling {
namespace {

using Launches = std::vector<Launch>;
const std::string duration = "gpu__time_duration.sum";
const std::string memory = "dram__throughput.avg.pct_of_peak_sustained_elapsed";
const std::string bytes = "dram__bytes.sum";

// The lines of one launch, as ncu prints them.
std::string lines_of(int id, const std::string& kernel, int blocks,
                     const std::map<std::string, std::string>& metrics) {
  std::string lines;
  for (const auto& [name, value] : metrics) {
    lines +=
        fmt::format("\"{}\",\"{}\",\"({}, 1, 1)\",\"{}\",\"\",\"{}\"\n", id, kernel, blocks, name, value);
  }
  return lines;
}

void expect_keys(const Json& kernel, const Json& want) {
  for (const auto& item : want.items()) EXPECT_EQ(kernel.at(item.key()), item.value()) << item.key();
}

TEST(Ncu, LaunchesAreMergedByKernelAndPartedByMarks) {
  const std::string count = "void words::<unnamed>::count<tally::Reading<0>>(tally::Span<const char>, int *)";
  const std::string mark = "device::<unnamed>::tally_mark()";
  const Launches all = launches_in(
      "==PROF== Connected\n"
      R"("ID","Kernel Name","Grid Size","Metric Name","Metric Unit","Metric Value")"
      "\n" +
      lines_of(0, mark, 7, {{duration, "900"}}) +
      lines_of(1, "reset(int)", 1, {{duration, "1000"}, {memory, "n/a"}}) +
      lines_of(2, count, 1, {{duration, "1,000"}, {memory, "10"}, {bytes, "100"}}) +
      lines_of(3, count, 3,
               {{duration, "3,000"},
                {memory, "90"},
                {bytes, "200"},
                {"launch__waves_per_multiprocessor", "1"},
                {"launch__occupancy_limit_warps", "8"},
                {"launch__occupancy_limit_registers", "2"},
                {"launch__occupancy_limit_shared_mem", "3"},
                {"launch__occupancy_limit_blocks", "32"},
                {"smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio", "3"},
                {"smsp__average_warps_issue_stalled_wait_per_issue_active.ratio", "1"}}) +
      lines_of(4, mark, 12, {{duration, "900"}}) + lines_of(5, count, 1, {{duration, "5"}}));
  EXPECT_EQ(kernels_of(12, all, all, 100).at(0)["time_ns"], 5);
  EXPECT_THROW(kernels_of(1, all, all, 100), Unavailable);
  const std::vector<Json> kernels = kernels_of(7, all, all, 100);
  ASSERT_EQ(kernels.size(), 2U);
  expect_keys(kernels[0], {{"name", "count"},
                           {"launches", 2},
                           {"time_share", 0.8},
                           {"traffic", 3},
                           {"memory_use", 0.7},
                           {"occupancy_limit", "registers"},
                           {"stall", "barrier"},
                           {"stall_share", 0.75}});
}

std::filesystem::path new_folder() {
  std::string path = testing::TempDir() + "profile-XXXXXX";
  return mkdtemp(path.data());
}

TEST(Ncu, AFailedRunLosesTheLastVariantThatItSaw) {
  const std::filesystem::path folder = new_folder();
  std::ofstream ncu(folder / "ncu");
  ncu << "#!/bin/sh\ncat <<END\n"
      << R"("ID","Kernel Name","Grid Size","Metric Name","Metric Unit","Metric Value")" << "\n";
  for (const int mark : {1, 2})
    ncu << lines_of(2 * mark, "tally_mark()", mark, {{duration, "1"}})
        << lines_of(2 * mark + 1, "count()", 1, {{duration, "1"}});
  ncu << "END\ncase $* in *--fail*) exit 14;; esac\n";
  ncu.close();
  std::filesystem::permissions(folder / "ncu", std::filesystem::perms::owner_all);
  const std::string path = std::getenv("PATH");
  setenv("PATH", (folder.string() + ":" + path).c_str(), 1);
  EXPECT_EQ(run_under_ncu({}, {}).size(), 2U);
  EXPECT_THAT(run_under_ncu({"--fail"}, {}), testing::ElementsAre(testing::Field(&Launch::mark, 1)));
  setenv("PATH", path.c_str(), 1);
  std::filesystem::remove_all(folder);
}

TEST(ProfileFile, ARunThatLearnsLessKeepsWhatIsStored) {
  const std::filesystem::path folder = new_folder();
  const auto after = [&](const Json& profile, const Json& ceilings) {
    ProfileFile file(folder, {{"problem", "word_count"}, {"schema_version", 1}}, false);
    file.add(profile);
    file.write(ceilings);
    std::ifstream in(file.path());
    return parse_json(in);
  };
  const Json first = after({{"name", "a"}, {"status", "ok"}, {"limit", "l2"}}, {{"host_read", 1}});
  EXPECT_EQ(after({{"name", "a"}, {"status", "ok"}}, Json::object()), first);
  for (const char* status : {"wrong", "skipped"})
    EXPECT_EQ(after({{"name", "a"}, {"status", status}}, Json::object())["profiles"][0]["status"], "wrong");
  std::filesystem::remove_all(folder);
}

Launch launch(u32 mark, const char* kernel, double ms, double memory_use = 0) {
  return {mark, kernel, {{duration, ms * 1e6}, {memory, memory_use}, {bytes, 100}}};
}

TEST(Ncu, SamplesStandForAllLaunchesOfTheirKernel) {
  Launches timed(9, launch(1, "count", 2));
  timed.insert(timed.end(), {launch(1, "merge", 4.6), launch(2, "count", 50)});
  const Launches sampled = {launch(1, "count", 1, 10), launch(1, "count", 2, 70), launch(1, "merge", 4.5)};
  const std::vector<Json> kernels = kernels_of(1, timed, sampled, 100);
  expect_keys(kernels.at(0), {{"launches", 9}, {"time_share", 0.8}, {"traffic", 12}, {"memory_use", 0.5}});
  expect_keys(kernels.at(1), {{"launches", 1}, {"time_ns", 4500000}, {"traffic", 1}});
}

TEST(Ncu, AVariantIsNotJudgedByPartOfItsKernels) {
  const Launches timed = {launch(1, "reset", 0.01), launch(1, "count", 1)};
  EXPECT_THROW(kernels_of(1, timed, {timed[0]}, 100), Unavailable);
  EXPECT_EQ(kernels_of(1, timed, {timed[1]}, 100).size(), 1U);
}

TEST(Ncu, ASampleMustHaveEveryKernelOfEveryVariant) {
  const Launches timed = {launch(1, "add", 3), launch(1, "add", 3), launch(1, "sum", 0.001),
                          launch(2, "sum", 1)};
  EXPECT_EQ(unread_share(1, timed, {timed[0], timed[2]}), 0);
  EXPECT_DOUBLE_EQ(unread_share(1, timed, {timed[0], timed[1], timed[3]}), 0.001 / 6.001);
  EXPECT_EQ(unread_share(2, timed, {timed[0], timed[2]}), 1);
  EXPECT_THAT(counting_flags(), testing::ElementsAre(testing::StartsWith("--metrics=")));
}

TEST(Ncu, AShortLaunchDoesNotStandForALongOne) {
  const Launches timed = {launch(1, "count", 0.003), launch(1, "count", 1)};
  EXPECT_THROW(kernels_of(1, timed, {timed[0]}, 100), Unavailable);
  EXPECT_EQ(unread_share(1, timed, {launch(1, "count", 0.7)}), 0);
}

TEST(Ncu, EachVariantHasATypicalSampleOfEachKernel) {
  Launches timed = {launch(1, "reset", 0.001), launch(1, "reset", 0.004)};
  const auto numbers = [&](std::size_t marks) { return sampling_flags(timed, marks).back(); };
  timed.insert(timed.end(), 5, launch(1, "count", 1));
  timed.push_back(launch(1, "count", 3));  // the longest, but not most of the time
  EXPECT_EQ(numbers(1), "--kernel-id=:::1");
  timed.push_back(launch(2, "count", 1));  // another variant shares the kernel
  EXPECT_EQ(numbers(2), "--kernel-id=:::1|2|7");
  timed.push_back(launch(2, "count", 16));
  EXPECT_EQ(numbers(2), "--kernel-id=:::1|2|8");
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
