// An input that several cells share. It is in host memory, and is copied to the device or to a file on first
// use.
#pragma once

#include <memory>

#include "harness/feeds/staging.hpp"
#include "harness/machine/temporary_file.hpp"

namespace tally {

// Covers the input and the tables that its setup points to.
u64 input_checksum(const Problem& problem, const AnyData& data);

// Flushes an input in host memory from the caches.
void evict_columns(const Problem& problem, const AnyInput& host);

class PreparedInput {
 public:
  PreparedInput(const Problem& problem, AnyData data)
      : problem_(problem), data_(std::move(data)), checksum_(input_checksum(problem, data_)) {}

  const Problem& problem() const { return problem_; }
  const AnyData& data() const { return data_; }
  u64 items() const { return problem_.items(data_.input); }
  u64 checksum() const { return checksum_; }

  // The first `items` items, in that space.
  AnyInput prefix(Space space, u64 items);
  const Staging& on_device();
  const TemporaryFile& in_file();  // only for an input with one column

  // Throws Wrong if the copy in that space, or the guard bytes around it, have changed. Call it after each
  // instance of a variant has run, because a later one could undo the change.
  void check_intact(Space space) const;

 private:
  const Problem& problem_;
  AnyData data_;
  u64 checksum_;
  std::unique_ptr<Staging> staging_;
  std::unique_ptr<TemporaryFile> file_;
};

}  // namespace tally
