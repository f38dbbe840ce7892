#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "harness/api/registry.hpp"
#include "harness/measure/verify.hpp"

namespace tally {
namespace {

TEST(CpuChampions, PassOnEveryInstructionSet) {
  int calls = 0;
  for (const Problem* problem : all_problems()) {
    const Variant* const champion = select_variants(*problem, {"champion"}).at(0);
    ASSERT_EQ(champion->backend, Backend::cpu);
    for (const AnyCase& spec : problem->cases) {
      if (spec.large) continue;
      PreparedCase ready(*problem, spec);
      for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_NO_THROW(verify(*problem, {champion, {}}, ready, [&](std::string_view) { ++calls; }))
            << problem->name << " on " << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
  EXPECT_GT(calls, 0);
}

}  // namespace
}  // namespace tally
