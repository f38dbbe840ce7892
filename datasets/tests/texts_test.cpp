#include "datasets/texts.hpp"

#include <gtest/gtest.h>

#include "harness/api/share_folder.hpp"

namespace tally::datasets {
namespace {

TEST(Dictionary, IsInflatedAndRepeatsOnlyPastItsEnd) {
  if (!std::filesystem::exists(share_folder() / "data" / "gcide.txt.gz"))
    GTEST_SKIP() << "needs `make datasets`";
  constexpr u64 whole = 39'951'353;
  constexpr std::string_view start = "The original data";
  Storage storage;
  const SharedText& dictionary = shared_text("dictionary");
  EXPECT_FALSE(dictionary.make(storage, whole).repeated);
  const Text longer = dictionary.make(storage, whole + start.size());
  EXPECT_TRUE(longer.repeated);
  EXPECT_EQ(as_chars(longer.text).substr(whole), start);
}

}  // namespace
}  // namespace tally::datasets
