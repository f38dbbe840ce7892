// Checks a variant on one of its problem's verify cases.
#pragma once

#include <optional>
#include <vector>

#include "harness/measure/heartbeat.hpp"
#include "harness/measure/test_input.hpp"

namespace tally {

struct PreparedCase {
  PreparedCase(const Problem& problem, const AnyCase& spec);

  u64 length(std::size_t input) const { return inputs[input].prepared.items(); }
  u64 longest() const;

  const AnyCase* spec;
  std::vector<TestInput> inputs;
};

// Throws Wrong, or Unavailable if the variant cannot take the case. `only` selects a single input by its
// index. `starting` is called with each input's index before the variant gets it.
void verify(const Problem& problem, VariantConfig config, PreparedCase& test_case, const Heartbeat& heartbeat,
            std::optional<std::size_t> only = {}, const std::function<void(std::size_t)>& starting = {});

}  // namespace tally
