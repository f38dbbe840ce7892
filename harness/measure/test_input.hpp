// An input together with its reference result.
#pragma once

#include "harness/feeds/prepared_input.hpp"
#include "harness/feeds/variant_instance.hpp"

namespace tally {

struct TestInput {
  // Computes the reference. The supervisor does this once, and its forked workers inherit it.
  TestInput(const Problem& problem, const AnyData& data);

  Difference compare(const VariantInstance& instance, double limit) const;

  PreparedInput prepared;
  AnyResult want;
};

}  // namespace tally
