#include "harness/measure/test_input.hpp"

#include <algorithm>
#include <limits>

#include "harness/api/parallel.hpp"
#include "harness/feeds/pieces.hpp"
#include "harness/machine/host.hpp"

namespace tally {

namespace {

// Uses as many pieces as threads and memory allow. Each piece needs a result of its own, estimated at twice
// the output's size. Two more are needed: the merged result, and the one that is compared with it.
u64 piece_items(const Problem& problem, const AnyData& data) {
  constexpr u64 least_items = u64{1} << 20;
  const u64 items = problem.items(data.input);
  Resources outputs;
  problem.make_output(data.setup, std::min(items, least_items), outputs);
  const u64 result_bytes = std::max<u64>(1, 2 * outputs.peak_bytes());
  const u64 available = host::available_memory();
  if (available / result_bytes < 3) throw OutOfMemory("host", 3 * result_bytes, available);
  const u64 pieces = std::min<u64>({available / result_bytes - 2, static_cast<u64>(available_threads()),
                                    std::max<u64>(1, problem.bytes(data.input) / result_bytes)});
  return std::max(least_items, ceil_div(items, pieces));
}

}  // namespace

TestInput::TestInput(const Problem& problem, const AnyData& data) try
    : prepared(problem, data), unedited_(reference_in_pieces(problem, data, piece_items(problem, data))) {
} catch (const std::bad_alloc&) {
  throw host::allocation_failure();
}

void TestInput::alter(int times) {
  const Problem& problem = prepared.problem();
  prepared.editor().undo();
  problem.assign(edited_, unedited_);
  bool updated = true;
  while (times-- > 0) updated = problem.alter(prepared.data(), edited_, prepared.editor());
  if (!updated)
    edited_ = reference_in_pieces(problem, prepared.data(), piece_items(problem, prepared.data()));
}

void TestInput::plant() { prepared.problem().plant(prepared.data(), edited_, prepared.editor()); }

Difference TestInput::compare(const VariantInstance& instance, double limit) const {
  const Problem& problem = prepared.problem();
  const bool untouched =
      std::ranges::all_of(problem.buffers(instance.host_output()), [](const Memory* buffer) {
        return std::ranges::all_of(buffer->bytes(), [](std::byte byte) { return byte == poison_byte; });
      });
  const bool has_bytes = std::ranges::any_of(problem.buffers(instance.host_output()),
                                             [](const Memory* buffer) { return !buffer->bytes().empty(); });
  if (untouched && has_bytes)
    return {std::numeric_limits<double>::infinity(), "its output was never written"};
  return problem.compare(problem.collect(prepared.data().setup, instance.host_output()), want(), limit);
}

}  // namespace tally
