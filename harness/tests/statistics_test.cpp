#include "harness/measure/statistics.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace tally {
namespace {

Median of_ranks(int count) {
  std::vector<double> ranks(count);
  std::iota(ranks.rbegin(), ranks.rend(), 1);
  return median_of(ranks);
}

TEST(Median, IsTheMiddleOrTheMeanOfTwo) {
  EXPECT_EQ(median_of({9, 1, 4, 100, 2, 3, 5}).value, 4);
  EXPECT_EQ(median_of({9, 1, 4, 100, 2, 3}).value, 3.5);
  EXPECT_EQ(median_of({7}).value, 7);
}

// The ranks of the sign test's 95% interval.
TEST(Median, IntervalHasTheBinomialRanks) {
  for (const auto& [count, low] :
       {std::pair{6, 1}, {8, 1}, {9, 2}, {12, 3}, {20, 6}, {50, 18}, {100, 40}, {200, 86}}) {
    EXPECT_EQ(of_ranks(count).low, low) << count;
    EXPECT_EQ(of_ranks(count).high, count + 1 - low) << count;
  }
}

TEST(Median, OfRoundsCoversTheSpreadBetweenThem) {
  const std::vector<double> tight(50, 100);
  const Median median =
      median_of_rounds({std::vector<double>(50, 100 / 1.1), tight, std::vector<double>(50, 110)});
  EXPECT_EQ(median.value, 100);
  EXPECT_NEAR(median.high, 126.7, 0.1);  // 1.1 to the power of 4.303 / sqrt(3)
  EXPECT_NEAR(median.low, 78.9, 0.1);
  EXPECT_EQ(median_of_rounds({tight}).high, 100);
}

TEST(Median, OfRoundsThatAgreeKeepsTheSamplesInterval) {
  EXPECT_EQ(median_of_rounds({{90, 110}, {80, 120}, {100, 100}}).low, 80);
}

TEST(Median, IsPreciseOnlyIfBothEndsAreClose) {
  EXPECT_TRUE(median_of({99.5, 100, 100, 100, 100, 100.5}).within(0.01));
  EXPECT_FALSE(median_of({98, 100, 100, 100, 100, 100}).within(0.01));
  EXPECT_FALSE(median_of({100, 100, 100, 100, 100, 102}).within(0.01));
}

}  // namespace
}  // namespace tally
