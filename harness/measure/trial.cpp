#include "harness/measure/trial.hpp"

#include <algorithm>
#include <limits>

#include "harness/api/parallel.hpp"
#include "harness/feeds/pieces.hpp"

namespace tally {

Trial::Trial(const Problem& problem, const AnyData& data) : source(problem, data) {
  constexpr u64 least_piece = u64{1} << 20;  // each piece has a whole result to merge
  want = reference_in_pieces(problem, data,
                             std::max(least_piece, ceil_div(source.items(), available_threads())));
}

Difference Trial::compare(const Rig& rig) const {
  const Problem& problem = source.problem();
  const bool untouched = std::ranges::all_of(problem.buffers(rig.host_output()), [](const Memory* buffer) {
    return std::ranges::all_of(buffer->bytes(), [](std::byte byte) { return byte == poison_byte; });
  });
  const bool has_bytes = std::ranges::any_of(problem.buffers(rig.host_output()),
                                             [](const Memory* buffer) { return !buffer->bytes().empty(); });
  if (untouched && has_bytes)
    return {std::numeric_limits<double>::infinity(), "its output was never written"};
  return problem.compare(problem.collect(source.data().setup, rig.host_output()), want);
}

}  // namespace tally
