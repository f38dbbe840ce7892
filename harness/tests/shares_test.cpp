#include "harness/api/shares.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <vector>

#include "harness/api/lines.hpp"

namespace tally {
namespace {

TEST(Shares, EveryByteGoesToExactlyOneThread) {
  for (const int threads : {1, 2, 5}) {
    for (const u64 bytes : {0, 1, 65'536, 65'537, 3'000'001, 11'534'336}) {
      std::vector<u8> visits(bytes);
      share_out(bytes, threads, [&](Shares& shares) {
        while (const auto stretch = shares.next()) {
          for (u64 i = stretch->first; i < stretch->last; ++i) ++visits[i];
        }
      });
      EXPECT_EQ(std::ranges::count(visits, 1), bytes) << threads << " threads";
    }
  }
}

TEST(Shares, ClosingLeavesNoGapBelowTheStretchThatClosed) {
  constexpr u64 stretches = 1000;
  constexpr u64 closing = 40;
  std::vector<u8> seen(stretches);
  share_out(stretches * longest_stretch, 3, [&](Shares& shares) {
    while (const auto stretch = shares.next()) {
      const u64 index = stretch->first / longest_stretch;
      seen[index] = 1;
      if (index >= closing) shares.close();
    }
  });
  EXPECT_EQ(std::count(seen.begin(), seen.begin() + closing + 1, 1), closing + 1);
  EXPECT_LE(std::ranges::count(seen, 1), closing + 3);
}

TEST(Shares, AnotherThreadsFailureReachesTheCaller) {
  const auto fail = [](Shares& shares) {
    if (shares.thread() == 1) throw std::range_error("from thread 1");
  };
  EXPECT_THROW(share_out(longest_stretch, 2, fail), std::range_error);
}

TEST(Lines, EachIsVisitedOnce) {
  const std::vector<u8> text(1200 * line_bytes);
  for (u64 lines = 0; lines < 1100; ++lines) {
    std::vector<u64> got;
    for_each_line(text.data(), 5, lines, [&](u64 offset) { got.push_back(offset); });
    std::ranges::sort(got);
    ASSERT_EQ(got.size(), lines);
    for (u64 i = 0; i < lines; ++i) EXPECT_EQ(got[i], 5 + i * line_bytes);
  }
}

TEST(Lines, NoneBelowAFallingLimitIsLeftOut) {
  constexpr u64 lines = 1024;
  const std::vector<u8> text(2 * lines * line_bytes);
  for (u64 match = 0; match < lines; ++match) {
    u64 limit = no_limit();
    u64 below = 0;
    const auto visit = [&](u64 offset) {
      if (offset == match * line_bytes) limit = offset;
      if (offset < match * line_bytes) ++below;
    };
    for_each_line(text.data(), 0, lines, visit, [&] { return limit; });
    EXPECT_EQ(limit, match * line_bytes);
    EXPECT_EQ(below, match);
  }
}

TEST(Lines, TheStreamsOfAStretchStartAtDifferentPlacesInAPage) {
  std::set<u64> places;
  for (u64 stream = 0; stream < 8; ++stream)
    places.insert(stream * stream_lines(longest_stretch / line_bytes, 8) * line_bytes % 4096 / 512);
  EXPECT_EQ(places.size(), 8);
}

}  // namespace
}  // namespace tally
