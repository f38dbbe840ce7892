#include "datasets/generators/random.hpp"

#include <gtest/gtest.h>

namespace tally::datasets {
namespace {

// A seed of 0 mixes to a key of 0, which makes this SplitMix64's own sequence from state 0.
TEST(Random, IsSplitMix64) {
  EXPECT_EQ(Random(0).bits(0), 0xE220A8397B1DCDAF);
  EXPECT_EQ(Random(0).bits(1), 0x6E789E6AA1B965F4);
}

TEST(Random, PortableFunctionsAgreeWithTheLibrary) {
  const Random random(5);
  for (u64 i = 0; i < 10'000; ++i) {
    const double x = random.unit(i) * 40;
    ASSERT_NEAR(portable_exp(x) / std::exp(x), 1, 1e-12) << x;
    ASSERT_NEAR(portable_log(std::exp(x - 20)), x - 20, 1e-12) << x;
  }
}

TEST(Random, NormalHasItsMomentsAndTails) {
  constexpr int count = 1'000'000;
  const Random random(6);
  double sum = 0;
  double squares = 0;
  int beyond_three = 0;
  for (int i = 0; i < count; ++i) {
    const double x = random.normal(i);
    sum += x;
    squares += x * x;
    beyond_three += std::abs(x) > 3 ? 1 : 0;
  }
  EXPECT_NEAR(sum / count, 0, 0.005);
  EXPECT_NEAR(squares / count, 1, 0.007);
  EXPECT_NEAR(beyond_three, 2700, 250);
}

}  // namespace
}  // namespace tally::datasets
