#include "harness/machine/process.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace tally {
namespace {

TEST(Process, AllOutputIsReadAcrossPauses) {
  const Finished finished = run_program({"sh", "-c", "echo a; sleep 0.5; head -c 200000 /dev/zero"});
  EXPECT_TRUE(finished.succeeded);
  EXPECT_EQ(finished.output.size(), 200002);
}

TEST(Process, ACrashEndsTheWaitThoughAChildHoldsTheOutput) {
  const Finished finished = run_program({"sh", "-c", "sleep 60 & echo $!; kill -KILL $$"});
  EXPECT_FALSE(finished.succeeded);
  EXPECT_EQ(kill(std::stoi(finished.output), SIGKILL), 0) << "the child should still be there";
}

TEST(ProcessDeathTest, AChildEndsWhenItsOutputIsUnread) {
  const auto orphan = [] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0 || dup2(ends[1], STDOUT_FILENO) < 0) return;
    exit_when_output_is_unread();
    close(ends[0]);
    sleep(60);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(orphan(), testing::ExitedWithCode(1), "");
}

}  // namespace
}  // namespace tally
