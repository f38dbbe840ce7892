// Holds a variant against one of its problem's verify cases.
#pragma once

#include <vector>

#include "harness/measure/pulse.hpp"
#include "harness/measure/trial.hpp"

namespace tally {

struct ReadyCase {
  ReadyCase(const Problem& problem, const AnyCase& spec);

  const AnyCase* spec;
  std::vector<Trial> trials;
};

// Throws Wrong, or Unavailable if the variant cannot take the case.
void verify(const Problem& problem, Entrant entrant, ReadyCase& ready, const Pulse& pulse);

}  // namespace tally
