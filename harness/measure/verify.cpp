#include "harness/measure/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/parallel.hpp"

namespace tally {
namespace {

class Check {
 public:
  Check(const Problem& problem, const ReadyCase& ready, const Pulse& pulse)
      : problem_(problem), ready_(ready), pulse_(pulse) {}

  // One instance gets all of the case's inputs in turn.
  Rig make_rig(const Entrant& entrant) const {
    pulse_(fmt::format("case {}, constructing", ready_.spec->name));
    u64 capacity = 0;
    for (const Trial& trial : ready_.trials) capacity = std::max(capacity, trial.source.items());
    return {problem_, entrant, ready_.trials.front().source.data().setup, capacity};
  }

  template <class CheckInput>
  void call(Rig& rig, std::size_t index, const AnyInput& input, CheckInput check_input) const {
    const Trial& trial = ready_.trials[index];
    const std::string step = fmt::format("case {}, input {} of {} (length {})", ready_.spec->name, index + 1,
                                         ready_.trials.size(), trial.source.items());
    pulse_(step);
    rig.run(input);
    try {
      rig.check_guards();
      check_input();
      const Difference difference = trial.compare(rig);
      const double limit = ready_.spec->exact ? 0 : problem_.error_limit(rig.entrant().variant->sums);
      if (!(difference.error <= limit)) throw Wrong(difference.where);
    } catch (const Wrong& wrong) {
      throw Wrong(step + ": " + wrong.what());
    }
  }

 private:
  const Problem& problem_;
  const ReadyCase& ready_;
  const Pulse& pulse_;
};

}  // namespace

ReadyCase::ReadyCase(const Problem& problem, const AnyCase& spec) : spec(&spec) {
  for (const AnyData& data : spec.make()) trials.emplace_back(problem, data);
}

void verify(const Problem& problem, Entrant entrant, ReadyCase& ready, const Pulse& pulse) {
  if (ready.spec->past_float32 && entrant.variant->sums == Summing::float32) {
    throw Unavailable("float32 sums cannot hold the answer");
  }
  const Check check(problem, ready, pulse);
  const Space space = entrant.space();
  const bool threaded = entrant.variant->threaded;

  // A large input is used where it lies, once.
  if (ready.spec->large) {
    entrant.threads = threaded ? available_threads() : 1;
    Rig rig = check.make_rig(entrant);
    for (std::size_t i = 0; i < ready.trials.size(); ++i) {
      Source& source = ready.trials[i].source;
      check.call(rig, i, source.prefix(space, source.items()), [&] { source.check_intact(space); });
    }
    return;
  }

  std::vector<AnyInput> inputs;
  inputs.reserve(ready.trials.size());
  for (const Trial& trial : ready.trials) inputs.push_back(trial.source.data().input);
  Staging staging(problem, space, inputs);
  // First all at one address, which catches a remembered answer; then against the far fence; then
  // misaligned by one to three elements. Three threads give uneven shares.
  enum Round : std::uint8_t { at_start, at_end, misaligned };
  for (const Round round : {at_start, at_end, misaligned}) {
    entrant.threads = !threaded || round == at_end ? 1 : round == at_start ? available_threads() : 3;
    Rig rig = check.make_rig(entrant);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Position position{round == misaligned ? 1 + i % 3 : 0, round == at_end};
      const AnyInput placed = staging.place(inputs[i], position);
      if (round == at_end && rig.on_device()) staging.withhold();
      check.call(rig, i, placed, [&] { staging.check_intact(); });
    }
  }
}

}  // namespace tally
