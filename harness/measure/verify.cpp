#include "harness/measure/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/parallel.hpp"

namespace tally {
namespace {

class Check {
 public:
  Check(const Problem& problem, const ReadyCase& ready, const Pulse& pulse,
        const std::function<void(std::size_t)>& starting)
      : problem_(problem), ready_(ready), pulse_(pulse), starting_(starting) {}

  // One instance gets all of the case's inputs in turn.
  Rig make_rig(const Entrant& entrant) const {
    pulse_(fmt::format("case {}, constructing", ready_.spec->name));
    return {problem_, entrant, ready_.trials.front().source.data().setup, ready_.longest()};
  }

  template <class CheckInput>
  void call(Rig& rig, std::size_t index, const AnyInput& input, std::string_view placing,
            CheckInput check_input) const {
    const Trial& trial = ready_.trials[index];
    const int threads = rig.entrant().threads;
    const std::string step = fmt::format("case {}, input {} of {} (length {}{}{})", ready_.spec->name,
                                         index + 1, ready_.trials.size(), trial.source.items(), placing,
                                         threads == 1 ? "" : fmt::format(", {} threads", threads));
    if (starting_) starting_(index);
    pulse_(step);
    rig.run(input);
    try {
      rig.check_guards();
      check_input();
      const double limit = ready_.spec->exact ? 0 : problem_.error_limit(rig.entrant().variant->sums);
      const Difference difference = trial.compare(rig, limit);
      if (!(difference.error <= limit)) throw Wrong(difference.where);
    } catch (const Wrong& wrong) {
      throw Wrong(step + ": " + wrong.what());
    }
  }

 private:
  const Problem& problem_;
  const ReadyCase& ready_;
  const Pulse& pulse_;
  const std::function<void(std::size_t)>& starting_;
};

}  // namespace

ReadyCase::ReadyCase(const Problem& problem, const AnyCase& spec) : spec(&spec) {
  for (const AnyData& data : spec.make()) trials.emplace_back(problem, data);
}

u64 ReadyCase::longest() const {
  u64 most = 0;
  for (const Trial& trial : trials) most = std::max(most, trial.source.items());
  return most;
}

void verify(const Problem& problem, Entrant entrant, ReadyCase& ready, const Pulse& pulse,
            std::optional<std::size_t> only, const std::function<void(std::size_t)>& starting) {
  if (ready.spec->past_float32 && entrant.variant->sums == Summing::float32) {
    throw Unavailable("float32 sums cannot hold the answer");
  }
  const Check check(problem, ready, pulse, starting);
  const std::size_t first = only.value_or(0);
  const std::size_t end = only ? first + 1 : ready.trials.size();
  const Space space = entrant.space();
  const bool threaded = entrant.variant->threaded;

  // A large input is used where it lies, once.
  if (ready.spec->large) {
    entrant.threads = threaded ? available_threads() : 1;
    Rig rig = check.make_rig(entrant);
    for (std::size_t i = first; i < end; ++i) {
      Source& source = ready.trials[i].source;
      check.call(rig, i, source.prefix(space, source.items()), "", [&] { source.check_intact(space); });
    }
    return;
  }

  std::vector<AnyInput> inputs;
  inputs.reserve(end - first);
  for (std::size_t i = first; i < end; ++i) inputs.push_back(ready.trials[i].source.data().input);
  Staging staging(problem, space, inputs);
  // First all at one address, which catches a remembered answer; then against the far fence; then
  // misaligned by one to three elements. Three threads give uneven shares.
  enum Round : std::uint8_t { at_start, at_end, misaligned };
  for (const Round round : {at_start, at_end, misaligned}) {
    entrant.threads = !threaded || round == at_end ? 1 : round == at_start ? available_threads() : 3;
    const char* const placing = round == at_start ? ""
                                : round == at_end ? ", at the end of its memory"
                                                  : ", misaligned";
    Rig rig = check.make_rig(entrant);
    for (std::size_t i = first; i < end; ++i) {
      const Position position{round == misaligned ? 1 + i % 3 : 0, round == at_end};
      const AnyInput placed = staging.place(inputs[i - first], position);
      if (round == at_end && rig.on_device()) staging.withhold();
      check.call(rig, i, placed, placing, [&] { staging.check_intact(); });
    }
  }
}

}  // namespace tally
