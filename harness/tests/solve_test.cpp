// The rule by which `solve` picks the CPU or the GPU. Stand-ins play the GPU's champion.

#include "harness/solve/solve.hpp"

#include <gmock/gmock.h>

#include "harness/api/readers.hpp"
#include "harness/api/registry.hpp"
#include "harness/machine/temporary_file.hpp"
#include "harness/matrix/values.hpp"

namespace tally {
namespace {

constexpr u64 file_bytes = u64{2} << 20;

template <class Error>
struct FailsMidway final : Instance {
  void operator()(const AnyInput&, const AnyOutput&, Stream) override { throw Error("it failed"); }
  static std::unique_ptr<Instance> construct(const AnySetup&, u64, Resources&) {
    return std::make_unique<FailsMidway>();
  }
};

class DeviceRule : public testing::Test {
 protected:
  // Returns the name of the variant that answered, after checking the answer.
  std::string solver(u64 gpu_from_bytes, bool piped = false) const {
    struct Pipe final : Filter {
      using Filter::Filter;
      u64 read(u64 offset, Span<std::byte> to) override { return source().read(offset, to); }
    };
    AnyData data = problem_.datasets.front().make(standard_params(problem_), file_bytes);
    const AnyResult want = problem_.reference(data.setup, data.input);
    const TemporaryFile file(problem_.columns(data.input).front().bytes);
    data.reader = open_file(file.path());
    if (piped) data.reader = std::make_shared<Pipe>(data.reader);
    const Solution solution = solve(problem_, data, {{cpu_}, 1, &stand_in_, gpu_from_bytes});
    EXPECT_EQ(problem_.compare(solution.result, want, 0).error, 0);
    return solution.variant->name;
  }

  const Problem& problem_ = find_problem("byte_histogram");
  const Variant* cpu_ = select_variants(problem_, {"champion"}).front();
  Variant stand_in_ = *select_variants(problem_, {"serial"}).front();
};

TEST_F(DeviceRule, AFileGoesThereFromTheProblemsSizeOnAndAPipeNever) {
  EXPECT_EQ(solver(file_bytes), stand_in_.name);
  EXPECT_EQ(solver(file_bytes + 1), cpu_->name);
  EXPECT_EQ(solver(1, true), cpu_->name);
}

TEST_F(DeviceRule, TheCpuAnswersIfItCannotStartOrFailsMidway) {
  stand_in_.construct = [](const AnySetup&, u64, Resources&) -> std::unique_ptr<Instance> {
    throw Unavailable("no usable GPU");
  };
  EXPECT_EQ(solver(1), cpu_->name);
  stand_in_.construct = FailsMidway<Unavailable>::construct;
  EXPECT_EQ(solver(1), cpu_->name);
  stand_in_.construct = FailsMidway<DeviceError>::construct;
  EXPECT_EQ(solver(1), cpu_->name);
}

TEST_F(DeviceRule, TakesItsSizeFromTheCatalogueUnlessAVariantOrDeviceIsNamed) {
  const Problem& words = find_problem("word_frequency");
  EXPECT_EQ(words.gpu_from_bytes, u64{2} << 30);
  EXPECT_EQ(choose_variants(words, "serial", false, 1).gpu_champion, nullptr);
  EXPECT_EQ(choose_variants(words, {}, true, 1).gpu_champion, nullptr);

  const std::vector<const Variant*> champions = select_variants(words, {"champion"});
  if (champions.size() == 1) return;  // a build without CUDA
  const Candidates candidates = choose_variants(words, {}, false, 1);
  EXPECT_THAT(candidates.variants, testing::ElementsAre(champions.front()));
  EXPECT_EQ(candidates.gpu_champion, champions.back());
  EXPECT_EQ(candidates.gpu_from_bytes, words.gpu_from_bytes);
}

}  // namespace
}  // namespace tally
