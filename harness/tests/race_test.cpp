#include "harness/solve/race.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace tally {
namespace {

constexpr u64 warm_up = 16'000'000;
constexpr u64 giga = 1'000'000'000;

// Contenders that take a made-up time, and check that the items come in order and once each.
class Race : public testing::Test {
 protected:
  Contender& enter(double items_per_second, u64 fails_at = ~u64{0}) {
    const auto run = [=, this](Reached& reached, u64 until) {
      EXPECT_FALSE(reached.done);
      EXPECT_EQ(reached.next, next_);
      const u64 last = std::clamp(fails_at, next_, std::min(until, total_));
      const double seconds = static_cast<double>(last - next_) / items_per_second;
      reached = {last, last == total_};
      next_ = last;
      seconds_ += seconds;
      if (last >= fails_at) throw Unavailable("too little device memory");
      return seconds;
    };
    return contenders_.emplace_back(Contender{.name = "one", .run = run, .best_items_per_second = 60e9});
  }

  void enter_gpu(double items_per_second, u64 fails_at = ~u64{0}) {
    Contender& gpu = enter(items_per_second, fails_at);
    gpu.start_seconds = 0.5;
    gpu.ready = [this] {
      if (!started_) started_ = seconds_;
      return seconds_ >= *started_ + 0.25;
    };
  }

  // Returns the second contender's share.
  double run(u64 total) {
    total_ = total;
    race(contenders_, {}, total, warm_up);
    EXPECT_EQ(next_, total);
    EXPECT_EQ(contenders_[0].items + contenders_[1].items, total);
    return static_cast<double>(contenders_[1].items) / static_cast<double>(total);
  }

  std::vector<Contender> contenders_;
  u64 total_ = 0;
  u64 next_ = 0;
  double seconds_ = 0;
  std::optional<double> started_;
};

TEST_F(Race, AGpuIsNotStartedForWhatTheCpuFinishesSooner) {
  enter(5e9);
  enter_gpu(30e9);
  EXPECT_EQ(run(2 * giga), 0);
  EXPECT_FALSE(started_);
}

TEST_F(Race, NorWhenTheCpuIsAheadOfTheLink) {
  enter(100e9);
  enter_gpu(50e9);
  EXPECT_EQ(run(1000 * giga), 0);
  EXPECT_FALSE(started_);
}

TEST_F(Race, NorBecauseTheCpuWasSlowToWarmUp) {
  Contender& cpu = enter(5e9);
  cpu.run = [warm = cpu.run](Reached& reached, u64 until) {
    const double slowness = reached.next < 60'000'000 ? 5 : 1;
    return slowness * warm(reached, until);
  };
  enter_gpu(30e9);
  EXPECT_EQ(run(giga), 0);
}

TEST_F(Race, AQuickerGpuTakesOverOnceItHasStarted) {
  enter(5e9);
  enter_gpu(30e9);
  EXPECT_GT(run(100 * giga), 0.97);
  EXPECT_GT(contenders_[0].items, 1.25e9);  // what the CPU does during the start-up
}

TEST_F(Race, ASlowerOneCostsItsTrialAlone) {
  enter(4e9);
  enter_gpu(2e9);
  EXPECT_GT(run(100 * giga), 0);
  EXPECT_LT(seconds_, 25.1);
}

TEST_F(Race, TheFirstGoesOnWhereTheLeaderFailed) {
  enter(5e9);
  enter_gpu(30e9, 50 * giga);
  EXPECT_NEAR(run(100 * giga), 0.5, 0.03);
}

TEST_F(Race, OneThatCannotStartTakesNothing) {
  enter(5e9);
  enter_gpu(30e9, 0);
  EXPECT_EQ(run(100 * giga), 0);
  EXPECT_TRUE(started_);
}

TEST_F(Race, AFailureOfTheFirstEndsIt) {
  enter(5e9, giga / 10);
  enter(30e9);
  EXPECT_THROW(run(100 * giga), Unavailable);
}

TEST_F(Race, AQuickerFeedTakesOver) {
  enter(2e9);
  enter(4e9);
  EXPECT_GT(run(giga), 0.85);
}

}  // namespace
}  // namespace tally
