#include "harness/run/workers.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>

#include "harness/api/errors.hpp"

namespace tally {
namespace {

using testing::HasSubstr;

std::vector<Json> outcomes_of(std::size_t jobs, double timeout, const Job& job) {
  std::vector<Json> outcomes;
  run_in_workers(jobs, timeout, job, [&](std::size_t, const Json& outcome) { outcomes.push_back(outcome); });
  return outcomes;
}

TEST(Workers, AFailureCostsOneJobAndItsWorker) {
  int calls = 0;  // each worker starts from the supervisor's 0
  const std::vector<Json> outcomes = outcomes_of(6, 30, [&](std::size_t index, const Heartbeat& heartbeat) {
    ++calls;
    heartbeat("the step");
    if (index == 1) throw Unavailable("not here");
    if (index == 3) std::abort();
    if (index == 4) throw Wrong("bad");
    return Json{{"status", "ok"}, {"calls", calls}};
  });
  ASSERT_EQ(outcomes.size(), 6);
  EXPECT_EQ(outcomes[1]["status"], "skipped");
  EXPECT_EQ(outcomes[2]["calls"], 3);
  EXPECT_EQ(outcomes[3]["status"], "crashed");
  EXPECT_THAT(outcomes[3]["reason"].get<std::string>(), HasSubstr("signal 6 (Aborted) during the step"));
  EXPECT_EQ(outcomes[4]["status"], "wrong");
  EXPECT_EQ(outcomes[5]["calls"], 1);
}

TEST(Workers, AFailedAllocationSkips) {
  const Json outcome = run_in_worker(30, [](const Heartbeat&) -> Json { throw std::bad_alloc(); });
  EXPECT_EQ(outcome["status"], "skipped");
  EXPECT_THAT(outcome["reason"].get<std::string>(), HasSubstr("too little host memory"));
}

TEST(Workers, TheLimitRunsFromTheLastPulse) {
  const std::vector<Json> outcomes = outcomes_of(2, 1, [](std::size_t index, const Heartbeat& heartbeat) {
    for (int step = 0; step < 15; ++step) {
      if (index == 0) heartbeat("");
      usleep(index == 0 ? 100'000 : 900'000);
    }
    return Json{{"status", "ok"}};
  });
  EXPECT_EQ(outcomes.at(0)["status"], "ok");
  EXPECT_EQ(outcomes.at(1)["status"], "timeout");
}

}  // namespace
}  // namespace tally
