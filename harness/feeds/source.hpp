// One input, for all the cells that run on it: in host memory, and on the device once asked for.
#pragma once

#include <memory>

#include "harness/feeds/staging.hpp"

namespace tally {

u64 input_checksum(const Problem& problem, const AnyInput& host);

class Source {
 public:
  Source(const Problem& problem, AnyData data)
      : problem_(problem), data_(std::move(data)), checksum_(input_checksum(problem, data_.input)) {}

  const Problem& problem() const { return problem_; }
  const AnyData& data() const { return data_; }
  u64 items() const { return problem_.items(data_.input); }
  u64 checksum() const { return checksum_; }

  // Its first `items` items.
  AnyInput prefix(Space space, u64 items);
  const Staging& on_device();

  // Throws Wrong unless the copy in that space, and the bytes around it, are as they were. Call it
  // after each instance of a variant has run, since a later one could undo a change.
  void check_intact(Space space) const;

 private:
  const Problem& problem_;
  AnyData data_;
  u64 checksum_;
  std::unique_ptr<Staging> staging_;
};

}  // namespace tally
