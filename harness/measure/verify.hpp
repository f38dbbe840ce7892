// Holds a variant against one of its problem's verify cases.
#pragma once

#include <optional>
#include <vector>

#include "harness/measure/pulse.hpp"
#include "harness/measure/trial.hpp"

namespace tally {

struct ReadyCase {
  ReadyCase(const Problem& problem, const AnyCase& spec);

  u64 length(std::size_t input) const { return trials[input].source.items(); }
  u64 longest() const;

  const AnyCase* spec;
  std::vector<Trial> trials;
};

// Throws Wrong, or Unavailable if the variant cannot take the case. With `only`, it gets just the input of
// that index. `starting` is told each input's index before the call.
void verify(const Problem& problem, Entrant entrant, ReadyCase& ready, const Pulse& pulse,
            std::optional<std::size_t> only = {}, const std::function<void(std::size_t)>& starting = {});

}  // namespace tally
