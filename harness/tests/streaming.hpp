// For tests that stream a problem's input.
#pragma once

#include <gtest/gtest.h>

#include <array>

#include "harness/api/registry.hpp"
#include "harness/feeds/streamer.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/temporary_file.hpp"

namespace tally {

inline constexpr std::array all_read_methods = {ReadMethod::chars, ReadMethod::blocks, ReadMethod::mapped,
                                                ReadMethod::parallel};

// A fixture whose tests run with each back end's champion.
class OnEachBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    try {
      if (GetParam() == Backend::cuda) device::describe();
    } catch (const Unavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  static std::optional<VariantConfig> find_champion(const Problem& problem) {
    for (const Variant* variant : select_variants(problem, {"champion"})) {
      if (variant->backend == GetParam())
        return VariantConfig{variant, standard_tuning(*variant), variant->threaded ? 2 : 1};
    }
    return std::nullopt;
  }
  static VariantConfig champion_of(const Problem& problem) { return find_champion(problem).value(); }

  static std::vector<const Problem*> problems_with_champions() {
    std::vector<const Problem*> problems = all_problems();
    std::erase_if(problems, [](const Problem* problem) { return !find_champion(*problem); });
    return problems;
  }

  static std::vector<const Problem*> problems_with_files() {
    std::vector<const Problem*> problems = problems_with_champions();
    std::erase_if(problems, [](const Problem* problem) { return problem->item_bytes() == 0; });
    return problems;
  }

  // Streams the input in windows of every length: from memory and, if it has one column, from a file with
  // each read method.
  template <class Check>
  static void for_every_split(const Problem& problem, const AnySetup& setup, const AnyInput& input,
                              Check check) {
    const TemporaryFile file(problem.columns(input).front().bytes);
    std::vector<std::unique_ptr<InputSource>> sources;
    sources.push_back(memory_source(problem, input, 2));
    for (const ReadMethod method : all_read_methods) {
      if (problem.item_bytes() != 0) sources.push_back(file_source(problem, {file.path(), "x", method, 2}));
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
      for (u64 window = 1; window <= problem.items(input) + 1; ++window) {
        SCOPED_TRACE("supply " + std::to_string(i) + ", windows of " + std::to_string(window));
        check(Streamer(problem, champion_of(problem), setup, *sources[i], window).run());
      }
    }
  }
};

inline std::string backend_name(const testing::TestParamInfo<Backend>& instance) {
  return instance.param == Backend::cpu ? "cpu" : "gpu";
}

}  // namespace tally

#define TALLY_ON_EACH_BACKEND(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::cpu, Backend::cuda), backend_name)
