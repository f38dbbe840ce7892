#include "harness/solve/solve.hpp"

#include <algorithm>
#include <sstream>

#include "harness/api/readers.hpp"
#include "harness/solve/from_file.hpp"
#include "harness/solve/from_memory.hpp"

namespace tally {

AnyData loaded(const Problem& problem, AnyData data) {
  if (!data.reader) return data;
  const SharedReader reader = std::move(data.reader);
  const Span<std::byte> bytes = data.storage.adopt(Buffer<std::byte>(read_to_end(*reader)));
  check_whole_items(reader->name(), bytes.size(), problem.item_bytes());
  data.input = problem.from_bytes(bytes);
  return data;
}

Solution solve(const Problem& problem, const AnyData& data, const Choice& choice) {
  if (!data.reader) return solve_whole(problem, data, choice);
  const std::optional<u64> size = data.reader->size();
  if (!size) return solve_in_order(problem, data, choice);
  check_whole_items(data.reader->name(), *size, problem.item_bytes());
  // Below these, setting up a mapping or the pinned ring takes longer than one plain copy.
  const u64 longest_whole = choice.variants.front()->backend == Backend::cuda ? u64{64} << 20 : u64{1} << 20;
  if (*size <= longest_whole) return solve_whole(problem, loaded(problem, data), choice);
  return solve_file(problem, data, choice);
}

void print_solution(std::ostream& out, const Problem& problem, const AnyData& data, const Solution& solution,
                    const Params& params, Format format) {
  if (solution.variant->sums == Summing::float32)
    warn(solution.variant->name + " sums in float32, so large sums lose accuracy");
  if (format != Format::csv) return problem.print(out, data, solution.result, params, format);
  // Without a byte-order mark, spreadsheets read the file in a local code page.
  std::ostringstream table;
  problem.print(table, data, solution.result, params, format);
  if (std::ranges::any_of(table.view(), [](unsigned char c) { return c >= 0x80; })) out << "\xEF\xBB\xBF";
  out << table.view();
}

}  // namespace tally
