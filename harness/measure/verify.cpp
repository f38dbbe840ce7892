#include "harness/measure/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/parallel.hpp"
#include "harness/feeds/pieces.hpp"
#include "harness/machine/device.hpp"

namespace tally {
namespace {

// Throws Wrong unless the answer is right and nothing else was written.
void check_answer(const VariantInstance& instance, const TestInput& test, double limit,
                  const std::string& step, const std::function<void()>& check_input) {
  try {
    instance.check_guards();
    check_input();
    const Difference difference = test.compare(instance, limit);
    if (!(difference.error <= limit)) throw Wrong(difference.where);
  } catch (const Wrong& wrong) {
    throw Wrong(step + ": " + wrong.what());
  }
}

// Streams an input to a new instance whose capacity is that of one window. Each window overwrites the one
// before, and a stream that is never finished comes first.
VariantInstance run_in_windows(const VariantConfig& config, const PreparedInput& prepared, Staging& staging) {
  const Problem& problem = prepared.problem();
  const AnyData& data = prepared.data();
  const Fetch fetch = [&](u64 first, u64 last) { return problem.slice(data.input, first, last); };
  const std::vector<Piece> pieces =
      split(problem, data.setup, fetch, prepared.items(), [&](u64) { return 1 + prepared.items() / 3; });
  u64 capacity = 0;
  for (const Piece& piece : pieces) capacity = std::max(capacity, piece.cut.take);
  VariantInstance instance(problem, config, data.setup, capacity);
  for (const std::size_t count : {std::size_t{1}, pieces.size()}) {
    instance.begin_windows();
    for (const Piece& piece : Span<const Piece>(pieces.data(), count)) {
      instance.add_window(staging.place(fetch(piece.base, piece.base + piece.cut.take)));
      if (config.uses_gpu()) device::wait_for_device();
    }
  }
  staging.place(fetch(0, 0));
  instance.finish_windows();
  return instance;
}

}  // namespace

PreparedCase::PreparedCase(const Problem& problem, const AnyCase& spec) : spec(&spec) {
  for (const AnyData& data : spec.make()) inputs.emplace_back(problem, data);
}

u64 PreparedCase::longest() const {
  u64 most = 0;
  for (const TestInput& test : inputs) most = std::max(most, test.prepared.items());
  return most;
}

void verify(const Problem& problem, VariantConfig config, PreparedCase& test_case, const Heartbeat& heartbeat,
            std::optional<std::size_t> only, const std::function<void(std::size_t)>& starting) {
  if (test_case.spec->past_float32 && config.variant->sums == Summing::float32) {
    throw Unavailable("float32 sums cannot hold the answer");
  }
  const std::size_t first = only.value_or(0);
  const std::size_t end = only ? first + 1 : test_case.inputs.size();
  const Space space = config.space();
  const bool threaded = config.variant->threaded;
  const AnySetup& setup = test_case.inputs.front().prepared.data().setup;
  const double limit = test_case.spec->exact ? 0 : problem.error_limit(config.variant->sums, setup);

  const auto make_instance = [&] {
    heartbeat(fmt::format("case {}, constructing", test_case.spec->name));
    return VariantInstance(problem, config, setup, test_case.longest());
  };
  const auto announce = [&](std::size_t index, std::string_view placing) {
    std::string step = fmt::format("case {}, input {} of {} (length {}{}{})", test_case.spec->name, index + 1,
                                   test_case.inputs.size(), test_case.length(index), placing,
                                   config.threads == 1 ? "" : fmt::format(", {} threads", config.threads));
    if (starting) starting(index);
    heartbeat(step);
    return step;
  };

  // A large input is run once, in place.
  if (test_case.spec->large) {
    config.threads = threaded ? available_threads() : 1;
    VariantInstance instance = make_instance();
    for (std::size_t i = first; i < end; ++i) {
      PreparedInput& prepared = test_case.inputs[i].prepared;
      const AnyInput input =
          space == Space::host ? prepared.data().input : prepared.prefix(space, prepared.items());
      const std::string step = announce(i, "");
      instance.run(input);
      check_answer(instance, test_case.inputs[i], limit, step, [&] {
        prepared.check_intact(space);
        if (input_checksum(problem, prepared.data()) != prepared.checksum()) throw ChangedInput();
      });
    }
    return;
  }

  std::vector<AnyInput> inputs;
  inputs.reserve(end - first);
  for (std::size_t i = first; i < end; ++i) inputs.push_back(test_case.inputs[i].prepared.data().input);
  Staging staging(problem, space, inputs, true);
  // One instance gets all inputs in turn, in each of three rounds: all at the same address, which catches a
  // cached answer; ending at a guard page; and misaligned by one to three elements. Three threads get unequal
  // shares.
  enum Round : std::uint8_t { at_start, at_end, misaligned };
  for (const Round round : {at_start, at_end, misaligned}) {
    config.threads = !threaded || round == at_end ? 1 : round == at_start ? available_threads() : 3;
    const char* const placing = round == at_start ? ""
                                : round == at_end ? ", at the end of its memory"
                                                  : ", misaligned";
    VariantInstance instance = make_instance();
    for (std::size_t i = first; i < end; ++i) {
      const Placement placement{round == misaligned ? 1 + i % 3 : 0, round == at_end};
      const AnyInput placed = staging.place(inputs[i - first], placement);
      if (round == at_end && instance.on_device()) staging.delay_arrival();
      TestInput& test = test_case.inputs[i];
      const auto check_input = [&] { staging.check_intact(); };
      const std::string step = announce(i, placing);
      instance.run(placed);
      check_answer(instance, test, limit, step, check_input);
      if (round != misaligned || !instance.accumulates()) continue;
      const std::string streamed = announce(i, ", in windows");
      check_answer(run_in_windows(config, test.prepared, staging), test, limit, streamed, check_input);
    }
  }
}

}  // namespace tally
