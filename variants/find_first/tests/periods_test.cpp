#include "variants/find_first/detail/periods.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <string>

namespace tally::find_first {
namespace {

Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }

TEST(Periods, TheShortestIsFoundForEveryShortNeedleOfTwoLetters) {
  for (u64 size = 1; size <= 12; ++size) {
    for (u64 bits = 0; bits < u64{1} << size; ++bits) {
      std::string needle;
      for (u64 i = 0; i < size; ++i) needle += "a\xFF"[bits >> i & 1];
      u64 period = 1;
      while (!needle.starts_with(needle.substr(period))) ++period;
      ASSERT_EQ(shortest_period(bytes_of(needle)), period) << needle;
    }
  }
}

// Runs that are one byte too short surround one that is long enough, at each place in a line.
void expect_the_first_whole_run(u64 period, u64 length) {
  std::string run;
  for (u64 i = 0; i < length; ++i) run += static_cast<char>('!' + i % period);
  const std::string broken = run.substr(1) + '\xFF';
  for (u64 shift = 0; shift < 64; ++shift) {
    std::string before;
    for (u64 i = 0; i < shift; ++i) before += static_cast<char>(0x80 + i);
    for (u64 runs = 0; runs < shift % 4; ++runs) before += broken;
    std::string after = "\xFF";
    while (after.size() < 200) after += broken;
    const std::string text = std::string(before).append(run).append(after);
    ASSERT_EQ(skip_broken_periods(bytes_of(text), period, length), before.size());
    ASSERT_LE(skip_broken_periods(bytes_of(before + run), period, length), before.size());
    const std::string none = before + after;
    ASSERT_GE(skip_broken_periods(bytes_of(none), period, length) + length + 64, none.size());
  }
}

TEST(Periods, TheSkipEndsAtTheFirstWholeRunOnEveryInstructionSet) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const u64 period : {1, 2, 7, 70}) {
      for (u64 length = 2 * period + 1; length <= 2 * period + 135; ++length) {
        SCOPED_TRACE(testing::Message() << hwy::TargetName(target) << ": " << period << " in " << length);
        expect_the_first_whole_run(period, length);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Periods, ANeedleThatDoesNotRepeatSkipsNothing) {
  std::string text;
  while (text.size() < 300) text += "no period here " + std::to_string(text.size());
  EXPECT_EQ(skip_broken_periods(bytes_of(text), 9, 9), 0);
}

}  // namespace
}  // namespace tally::find_first
