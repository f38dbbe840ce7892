// Each problem's edits between timed calls, held against its reference of the edited input.

#include <gtest/gtest.h>

#include "harness/api/registry.hpp"
#include "harness/measure/test_input.hpp"
#include "harness/tests/small_params.hpp"

namespace tally {
namespace {

void expect_edits_keep_reference(const Problem& problem, const AnyData& data, const std::string& name) {
  TestInput test(problem, data);
  for (int turn = 0; turn < 4; ++turn) {
    test.alter(1 + turn % 2);
    if (problem.plants() && turn >= 2) test.plant();
    const Difference difference =
        problem.compare(problem.reference(data.setup, data.input), test.want(), 1e-12);
    ASSERT_LE(difference.error, 1e-12) << problem.name << " " << name << ": " << difference.where;
  }
  test.prepared.check_intact(Space::host);
  EXPECT_EQ(input_checksum(problem, data), test.prepared.checksum()) << problem.name << " " << name;
}

TEST(Alter, KeepsTheReferenceRightOnEveryShortVerifyInput) {
  for (const Problem* problem : all_problems()) {
    for (const AnyCase& spec : problem->cases) {
      if (!spec.name.starts_with("small/")) continue;
      for (const AnyData& data : spec.make()) expect_edits_keep_reference(*problem, data, spec.name);
    }
  }
}

TEST(Alter, ChangesEveryDatasetAndItsAnswerOrPlantsAnother) {
  for (const Problem* problem : all_problems()) {
    for (const AnyDataset& dataset : problem->datasets) {
      AnyData data;
      try {
        data = dataset.make(small_params(*problem), 60'000 / problem->size_step * problem->size_step);
      } catch (const Unavailable&) {
        continue;  // its real data is not fetched
      }
      expect_edits_keep_reference(*problem, data, dataset.name);
      if (problem->name == "toy_words")
        continue;  // it has no alter(), and moving a constant's items changes nothing

      TestInput test(*problem, data);
      const AnyResult unedited = test.want();
      int changed = 0;
      for (int turn = 0; turn < 10; ++turn) {
        test.alter();
        EXPECT_NE(input_checksum(*problem, data), test.prepared.checksum())
            << problem->name << " " << dataset.name;
        if (problem->plants()) {
          EXPECT_EQ(problem->compare(unedited, test.want(), 0).error, 0);
          test.plant();
        }
        changed += problem->compare(unedited, test.want(), 0).error != 0 ? 1 : 0;
      }
      EXPECT_GE(changed, 5) << problem->name << " " << dataset.name;
    }
  }
}

}  // namespace
}  // namespace tally
