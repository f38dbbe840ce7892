#include "harness/feeds/pieces.hpp"

#include <gtest/gtest.h>

#include "harness/api/registry.hpp"
#include "harness/tests/small_params.hpp"
#include "harness/tests/toy_words/contract.hpp"

namespace tally {
namespace {

TEST(Pieces, AnySplitOfAnyDatasetMergesToTheWhole) {
  for (const Problem* problem : all_problems()) {
    const AnyData data = problem->datasets.front().make(small_params(*problem), 400);
    const AnyResult whole = problem->reference(data.setup, data.input);
    for (u64 items = 1; items <= problem->items(data.input) + 1; ++items) {
      ASSERT_LE(problem->compare(reference_in_pieces(*problem, data, items), whole, 0).error, 1e-12)
          << problem->name << " in pieces of " << items;
    }
  }
}

TEST(Pieces, APieceGrowsUntilItCanBeCut) {
  const std::string_view text = "a loooooooooooong a b";
  const AnyData data{AnySetup::of(toy_words::Contract::Setup{}),
                     AnyInput::of(toy_words::Contract::Input{{text.data(), text.size()}}),
                     {}};
  const AnyResult result = reference_in_pieces(find_problem("toy_words"), data, 3);
  const toy_words::Contract::Result want = {{"a", 2}, {"b", 1}, {"loooooooooooong", 1}};
  EXPECT_EQ(result.as<toy_words::Contract::Result>(), want);
}

}  // namespace
}  // namespace tally
