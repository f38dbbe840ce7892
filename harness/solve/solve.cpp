#include "harness/solve/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "harness/api/readers.hpp"
#include "harness/api/registry.hpp"
#include "harness/feeds/staging.hpp"
#include "harness/feeds/streamer.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/team.hpp"
#include "harness/solve/partition.hpp"
#include "harness/solve/source_choice.hpp"

namespace tally {
namespace {

// Up to these sizes, setting up a mapping or the pinned ring takes longer than one plain copy.
constexpr u64 short_input_bytes = u64{1} << 20;
constexpr u64 short_gpu_file_bytes = u64{64} << 20;
// One thread finds a match this early before the other threads would have woken.
constexpr u64 early_match_bytes = u64{16} << 20;

Solution solution_by(const VariantInstance& instance, AnyResult result, const std::string& feed) {
  instance.check_guards();
  const VariantConfig& config = instance.config();
  const std::string place = config.uses_gpu() ? device::describe().model
                                              : fmt::format("the CPU ({} thread{})", config.threads,
                                                            config.threads == 1 ? "" : "s");
  return {std::move(result), fmt::format("{} on {}, feed {}", config.variant->name, place, feed),
          config.variant};
}

Solution solve_in_one_call(const Problem& problem, const AnyData& data, const Candidates& candidates) {
  std::optional<VariantInstance> instance;
  std::optional<Staging> staging;
  candidates.construct_first([&](const Variant& variant) {
    instance.emplace(problem, candidates.config_for(variant, problem.bytes(data.input)), data.setup,
                     problem.items(data.input));
    if (instance->on_device()) staging.emplace(problem, Space::device, std::vector{data.input});
  });
  if (staging) staging->copy_in(data.input);
  instance->run(staging ? staging->view(data.input) : data.input);
  return solution_by(*instance, problem.collect(data.setup, instance->host_output()),
                     staging                         ? "copy"
                     : instance->config().uses_gpu() ? "own"
                                                     : "resident");
}

// A variant that is ready to stream `data.reader`.
class StreamedSolver {
 public:
  // Throws Unavailable.
  StreamedSolver(const Problem& problem, const AnyData& data, const Candidates& candidates,
                 const Variant& variant)
      : problem_(problem),
        data_(data),
        config_(candidates.config_for(variant, data.reader->size().value_or(~u64{0}))),
        input_(choose_source(problem, *data.reader, config_.space(),
                             config_.space() == Space::host ? config_.threads : candidates.threads)),
        streamer_(problem, config_, data.setup, *input_.source) {}

  Solution run() {
    StreamState state{empty_result(problem_, data_)};
    if (input_.mapped && !problem_.reads_every_byte() && config_.threads > 1) {
      Streamer serial(problem_, {config_.variant, config_.tuning, 1}, data_.setup, *input_.source);
      serial.advance(state, early_match_bytes / problem_.item_bytes());
      if (state.done) return solution_by(serial.instance(), state.merged, input_.feed);
    }
    if (!config_.uses_gpu()) wake_team(streamer_.threads());
    streamer_.advance(state);
    if (!data_.reader->size()) data_.reader->finish();
    return solution_by(streamer_.instance(), state.merged, input_.feed);
  }

 private:
  const Problem& problem_;
  const AnyData& data_;
  VariantConfig config_;
  ChosenSource input_;
  Streamer streamer_;
};

// Returns nothing if the GPU is unusable or fails midway. The CPU then starts from the beginning.
std::optional<Solution> try_gpu(const Problem& problem, const AnyData& data, const Candidates& candidates) {
  const std::string prefix = "passed over " + candidates.gpu_champion->name + ": ";
  try {
    return StreamedSolver(problem, data, candidates, *candidates.gpu_champion).run();
  } catch (const Unavailable& error) {
    if (device::count() != 0) note(prefix + error.what());  // a machine with no GPU needs no remark
  } catch (const DeviceError& error) {
    note(prefix + error.what());
  }
  return std::nullopt;
}

Solution solve_unchecked(const Problem& problem, AnyData data, const Candidates& candidates) {
  if (!data.reader) return solve_in_one_call(problem, data, candidates);
  bool is_short = false;
  if (const std::optional<u64> size = data.reader->size()) {
    check_whole_items(data.reader->name(), *size, problem.item_bytes());
    if (candidates.gpu_champion != nullptr && *size >= candidates.gpu_from_bytes) {
      if (std::optional<Solution> solution = try_gpu(problem, data, candidates)) return *solution;
    }
    const bool on_gpu = candidates.variants.front()->backend == Backend::cuda;
    is_short = *size <= (on_gpu ? short_gpu_file_bytes : short_input_bytes);
  } else if (problem.reads_every_byte()) {  // a search must not wait for a slow pipe to fill
    is_short = peek(data.reader, short_input_bytes).size() < short_input_bytes;
  }
  if (is_short) return solve_in_one_call(problem, loaded(problem, data), candidates);

  std::optional<StreamedSolver> solver;
  candidates.construct_first(
      [&](const Variant& variant) { solver.emplace(problem, data, candidates, variant); });
  return solver->run();
}

Solution solve_by_delegate(const AnyData& data, const Candidates& candidates) {
  Solution solution;
  solution.result = data.delegated(0, ~u64{0}, [&](const std::string& name, const AnyData& part) {
    const Problem& other = find_problem(name);
    const bool gpu_first = candidates.variants.front()->backend == Backend::cuda;
    solution = solve_in_one_call(other, part, choose_variants(other, {}, gpu_first, candidates.threads));
    solution.how = name + "/" + solution.how;
    return solution.result;
  });
  return solution;
}

// In pieces, so that a long file need not fit in memory.
AnyResult reference_of(const Problem& problem, const AnyData& data) {
  const u64 bytes = data.reader ? data.reader->size().value_or(0) : 0;
  const Partition partition(problem, data, static_cast<int>(1 + bytes / longest_window_bytes));
  AnyResult whole = empty_result(problem, data);
  for (const Piece& piece : partition.pieces()) {
    const AnyResult part = problem.reference(data.setup, loaded(problem, partition.data_of(piece)).input);
    if (problem.merge(whole, part, piece.base, piece.cut)) break;
  }
  return whole;
}

}  // namespace

AnyData loaded(const Problem& problem, AnyData data) {
  if (!data.reader) return data;
  const SharedReader reader = std::move(data.reader);
  const Span<std::byte> bytes = data.storage.adopt(Buffer<std::byte>(read_to_end(*reader)));
  check_whole_items(reader->name(), bytes.size(), problem.item_bytes());
  data.input = problem.from_bytes(bytes);
  return data;
}

// The rounding error of float32 sums depends on the data, so such an answer is checked against the reference.
Solution solve(const Problem& problem, AnyData data, const Candidates& candidates) {
  if (data.delegated && candidates.may_delegate) return solve_by_delegate(data, candidates);
  const auto is_coarse = [](const Variant* variant) { return variant->sums == Summing::float32; };
  if (data.reader && std::ranges::any_of(candidates.variants, is_coarse))
    data.reader = with_size(data.reader);
  Solution solution = solve_unchecked(problem, data, candidates);
  if (!is_coarse(solution.variant)) return solution;
  const double limit = problem.error_limit(Summing::float32, data.setup);
  const Difference difference = problem.compare(solution.result, reference_of(problem, data), limit);
  if (difference.error <= limit) return solution;
  throw InputError(solution.variant->name + " sums in float32, which is too coarse for this input: " +
                   difference.where + "; name another --variant, or none");
}

void print_solution(std::ostream& out, const Problem& problem, const AnyData& data, const AnyResult& result,
                    const Params& params, Format format) {
  if (format != Format::csv) return problem.print(out, data, result, params, format);
  // Without a byte-order mark, spreadsheets read the file in a local code page.
  std::ostringstream table;
  problem.print(table, data, result, params, format);
  if (std::ranges::any_of(table.view(), [](unsigned char c) { return c >= 0x80; })) out << "\xEF\xBB\xBF";
  out << table.view();
}

}  // namespace tally
