// Runs any variant over an input of any length, a window at a time, on its problem's cut and merge.
#pragma once

#include <optional>
#include <vector>

#include "harness/feeds/pieces.hpp"
#include "harness/feeds/rig.hpp"
#include "harness/feeds/supply.hpp"

namespace tally {

// For two windows, the variant's scratch and its output, as constructed.
inline constexpr u64 most_device_bytes = u64{1} << 30;

// A window has at least this many bytes for each of its output's, or merging would cost more than its work.
inline constexpr u64 input_per_output = 16;

// How much of an input a result holds.
struct Reached {
  u64 next = 0;  // the item at which the next window starts
  bool done = false;
};

class Streamer {
 public:
  // `window` fixes the items in a window, which is otherwise chosen for speed. Throws Unavailable.
  Streamer(const Problem& problem, const Entrant& entrant, const AnySetup& setup, Supply& supply,
           std::optional<u64> window = {});

  // Leaves the device idle.
  AnyResult run();
  // Merges windows into `whole` until about item `until`. After Unavailable, another streamer can go on from
  // `reached`. The supply has the same items as the constructor's.
  void advance(Supply& supply, const AnyResult& whole, Reached& reached, u64 until);

  Rig& rig() { return *rig_; }
  const Rig& rig() const { return *rig_; }
  int threads() const { return ring_ ? ring_->threads() : rig_->entrant().threads; }

 private:
  void fit_device(const Entrant& entrant);
  u64 window_bytes() const;
  Step cut_at(Supply& supply, u64 base, u64 until);
  void merge_output(const AnyResult& whole, Reached& reached, Step step) const;
  void run_on_host(Supply& supply, const AnyResult& whole, Reached& reached, u64 until);
  void run_on_device(Supply& supply, const AnyResult& whole, Reached& reached, u64 until);

  const Problem& problem_;
  AnySetup setup_;
  Supply& supply_;
  std::optional<u64> fixed_window_;
  u64 capacity_;
  std::optional<Rig> rig_;
  std::vector<Block> windows_;  // on the device: one fills while the variant works on the other
  std::optional<Ring> ring_;
};

}  // namespace tally
