// Runs verify cases in workers, and returns a verdict for each variant and tuning.
#pragma once

#include <map>
#include <vector>

#include "harness/feeds/variant_instance.hpp"
#include "harness/run/gpu_probe.hpp"

namespace tally {

struct Verdict {
  Json failure;             // the outcome on the shortest input that fails, or null
  std::string failed_case;  // what --case takes to repeat it
  bool failed_large = false;
  int passed = 0;
  std::vector<std::pair<std::string, std::string>> left_out;  // a case, and why

  // The outcome to record for its cells, or null if they may be timed.
  Json instead_of_timing() const;
};

// The cases of which only one input is to run, each with that input's index.
using SingleInputs = std::map<const AnyCase*, std::size_t>;

// Throws InputError if `single` names an input that its case does not have.
std::vector<Verdict> verify_variants(const Problem& problem, const std::vector<VariantConfig>& configs,
                                     const std::vector<const AnyCase*>& cases, const Gpu& gpu,
                                     double timeout_seconds, const SingleInputs& single = {});

}  // namespace tally
