#include "harness/solve/race.hpp"

#include <algorithm>
#include <limits>

namespace tally {
namespace {

// A shorter trial would mostly measure how soon threads wake.
constexpr double shortest_trial_seconds = 0.025;
// So that a trial that loses costs a small part of the whole.
constexpr u64 trials_in_the_rest = 8;
constexpr double second_look = 0.2;  // of a start's cost
constexpr double never = std::numeric_limits<double>::infinity();

class Race {
 public:
  Race(Contender& first, Reached start, u64 total, u64 warm_up)
      : first_(first), total_(total), warm_up_(warm_up), reached_(start) {
    run(first_, warm_up_);
    for (; !reached_.done; leg_ *= 2) {
      pace_ = run(first_, leg_);
      if (pace_ * static_cast<double>(leg_) >= shortest_trial_seconds) break;
    }
  }

  // True if it takes the lead.
  bool challenge(Contender& challenger) {
    // In the first legs tables are growing and threads settling, so a costly start waits for a steadier pace.
    const double patience = seconds_ + challenger.start_seconds * second_look;
    while (seconds_ < patience && repays(challenger)) pace_ = std::min(pace_, run(first_, leg_));
    if (!repays(challenger)) return false;
    while (!reached_.done && !challenger.ready()) run(first_, leg_);
    const bool quicker = run(challenger, warm_up_) != never &&
                         run(challenger, std::max(leg_, challenger.shortest_trial)) < pace_;
    if (quicker) leader_ = &challenger;
    return quicker;
  }

  void finish() {
    while (!reached_.done) run(*leader_, total_);
  }

 private:
  // Whether, at its best, it would save more than its start costs.
  bool repays(const Contender& challenger) const {
    const u64 left = total_ - reached_.next;
    const double saving = static_cast<double>(left) * (pace_ - 1 / challenger.best_items_per_second);
    return !reached_.done && left / trials_in_the_rest >= leg_ && saving > challenger.start_seconds;
  }

  // Call it while handling the contender's exception.
  void drop(const Contender& contender, const std::string& why) {
    if (&contender == &first_) throw;
    if (!why.empty()) note("passed over " + contender.name + ": " + why);
    leader_ = &first_;
  }

  // Returns the seconds for an item.
  double run(Contender& contender, u64 items) {
    if (reached_.done) return never;
    const u64 first = reached_.next;
    double seconds = never;
    try {
      // A contender always runs to past the end, so that an input of no items is a piece too.
      seconds = contender.run(reached_, items < total_ - first ? first + items : ~u64{0});
    } catch (const Unavailable& error) {
      drop(contender, contender.items == 0 ? "" : error.what());  // having no GPU is no news
    } catch (const DeviceError& error) {
      drop(contender, error.what());
    }
    if (seconds != never) seconds_ += seconds;
    contender.items += reached_.next - first;
    return seconds / static_cast<double>(std::max<u64>(1, reached_.next - first));
  }

  Contender& first_;
  Contender* leader_ = &first_;
  u64 total_;
  u64 warm_up_;
  u64 leg_ = warm_up_;
  Reached reached_;
  double pace_ = never;
  double seconds_ = 0;
};

}  // namespace

void race(std::vector<Contender>& contenders, Reached start, u64 total_items, u64 warm_up_items) {
  Race state(contenders.front(), start, total_items, warm_up_items);
  for (std::size_t i = 1; i < contenders.size() && !state.challenge(contenders[i]);) ++i;
  state.finish();
}

}  // namespace tally
