// An input together with its reference result.
#pragma once

#include "harness/feeds/prepared_input.hpp"
#include "harness/feeds/variant_instance.hpp"

namespace tally {

class TestInput {
 public:
  // Computes the reference. The supervisor does this once, and its forked workers inherit it.
  TestInput(const Problem& problem, const AnyData& data);

  // Replaces the last edits to the input by `times` sets of new ones.
  void alter(int times = 1);
  // After alter(), for a problem that plants(): edits it further, so that a search has another answer.
  void plant();

  const AnyResult& want() const { return prepared.is_edited() ? edited_ : unedited_; }
  Difference compare(const VariantInstance& instance, double limit) const;

  PreparedInput prepared;

 private:
  AnyResult unedited_;
  AnyResult edited_;
};

}  // namespace tally
