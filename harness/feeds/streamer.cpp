#include "harness/feeds/streamer.hpp"

#include <algorithm>

#include "harness/machine/device.hpp"

namespace tally {
namespace {

// Shorter windows on the device would spend more on launches and merges than on copies.
constexpr u64 shortest_device_window = u64{4} << 20;
// Room to align each of several columns.
constexpr u64 window_slack = 4096;

}  // namespace

Streamer::Streamer(const Problem& problem, const Entrant& entrant, const AnySetup& setup, Supply& supply,
                   std::optional<u64> window)
    : problem_(problem),
      setup_(setup),
      supply_(supply),
      fixed_window_(window),
      capacity_(std::min(supply.items(), std::max<u64>(1, longest_window_bytes / supply.bytes_per_item()))) {
  if (entrant.space() == Space::host) {
    rig_.emplace(problem, entrant, setup, capacity_);
    return;
  }
  fit_device(entrant);
  while (windows_.size() < 2) windows_.emplace_back(Space::device, window_bytes() + window_slack);
  ring_.emplace(supply.threads(), window_bytes());
}

// A variant's scratch may grow with its capacity, so the windows shrink until all of it fits.
void Streamer::fit_device(const Entrant& entrant) {
  for (;; capacity_ /= 2) {
    rig_.emplace(problem_, entrant, setup_, capacity_);
    const u64 window = window_bytes();
    const u64 needed = 2 * (window + window_slack) + rig_->scratch_bytes() + rig_->output_bytes();
    if (needed <= most_device_bytes) return;
    if (window <= shortest_device_window || capacity_ <= 1) {
      throw Unavailable("streaming would take " + format_bytes(needed) + " on the device, and its limit is " +
                        format_bytes(most_device_bytes));
    }
  }
}

// An input of no items may still have bytes.
u64 Streamer::window_bytes() const { return std::max<u64>(1, capacity_) * supply_.bytes_per_item(); }

AnyResult Streamer::run() {
  // The result of no input is where a merge starts.
  AnyResult whole = problem_.reference(setup_, supply_.fetch(0, 0));
  Reached reached;
  advance(supply_, whole, reached, ~u64{0});
  return whole;
}

void Streamer::advance(Supply& supply, const AnyResult& whole, Reached& reached, u64 until) {
  if (rig_->on_device()) {
    run_on_device(supply, whole, reached, until);
  } else {
    run_on_host(supply, whole, reached, until);
  }
}

Step Streamer::cut_at(Supply& supply, u64 base, u64 until) {
  const u64 each = supply.bytes_per_item();
  u64 bytes = rig_->on_device()
                  ? longest_window_bytes
                  : std::max(supply.best_window_bytes(), input_per_output * rig_->output_bytes());
  // Where the answer may come early, windows start short and double, so that little is read in vain.
  if (!problem_.reads_every_byte()) bytes = std::min(bytes, shortest_device_window + base * each);
  const u64 wanted = std::min(until, supply.items()) - base +
                     shortest_device_window / each;  // so that no sliver is left before `until`
  const Peek peek = [&](u64 first, u64 last) { return supply.fetch(first, last); };
  for (u64 window = fixed_window_.value_or(std::max<u64>(1, std::min(bytes / each, wanted)));; window /= 2) {
    const Step step = cut_piece(problem_, setup_, peek, base, supply.items(), window, capacity_);
    // With several columns, some stretches have more bytes to an item than the average.
    const bool uneven = rig_->on_device() && problem_.item_bytes() == 0 && window > 1;
    if (!uneven || problem_.bytes(peek(base, base + step.cut.take)) <= window_bytes()) return step;
  }
}

void Streamer::merge_output(const AnyResult& whole, Reached& reached, Step step) const {
  const AnyResult part = problem_.collect(setup_, rig_->host_output());
  reached.done = problem_.merge(whole, part, reached.next, step.cut) || step.last;
  reached.next += step.last ? step.cut.take : step.cut.advance;
}

void Streamer::run_on_host(Supply& supply, const AnyResult& whole, Reached& reached, u64 until) {
  while (!reached.done && reached.next < until) {
    const Step step = cut_at(supply, reached.next, until);
    rig_->call(supply.fetch(reached.next, reached.next + step.cut.take));
    if (rig_->entrant().uses_gpu()) device::wait_for_device();
    supply.confirm();
    merge_output(whole, reached, step);
  }
}

// One thread merges a window's output while the others send the next window, so the link stays busy. If
// the variant's call waits for the device, that thread makes the call too. The window that is overwritten
// has been merged.
void Streamer::run_on_device(Supply& supply, const AnyResult& whole, Reached& reached, u64 until) {
  const bool call_waits = rig_->entrant().variant->uses_host;
  u64 base = reached.next;
  Step step = cut_at(supply, base, until);
  AnyInput input = supply.send(base, base + step.cut.take, *ring_, windows_[0].bytes());
  for (u64 turn = 1; !reached.done && reached.next < until; ++turn) {
    const auto call = [this, input] {
      rig_->call(input);
      rig_->download();
    };
    const auto finish = [&, step] {
      if (call_waits) call();
      device::wait_for_stream();
      merge_output(whole, reached, step);
    };
    ring_->join_stream();
    if (!call_waits) call();
    ring_->overlap(finish, [&] {
      base += step.cut.advance;
      if (step.last || base >= until) return;
      step = cut_at(supply, base, until);
      input = supply.send(base, base + step.cut.take, *ring_, windows_[turn % 2].bytes());
    });
  }
  device::wait_for_device();
}

}  // namespace tally
