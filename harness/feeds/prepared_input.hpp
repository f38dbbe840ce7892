// An input that several cells share. Each worker copies it on first use, while it has no edits: to fresh host
// memory, to the device or to a file.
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
  PreparedInput(const Problem& problem, AnyData data);

  const Problem& problem() const { return problem_; }
  const AnyData& data() const { return data_; }
  u64 items() const { return problem_.items(data_.input); }
  u64 checksum() const { return checksum_; }  // of the unedited input

  // A read-only copy. Variants are not shown the original, which the editor writes to.
  const Staging& staged(Space space);
  AnyInput prefix(Space space, u64 items);  // the first `items` items of that copy
  const TemporaryFile& in_file();           // only for an input with one column

  Editor& editor() { return editor_; }
  bool is_edited() const { return !editor_.edits().empty(); }
  // These bring a copy up to date with the edits. The first is queued for the device.
  void publish(Space space);
  void publish_file();

  // Undoes the edits, and throws Wrong if the copy in that space, the guard bytes around it or the setup's
  // tables have changed. Call it after each instance of a variant has run.
  void check_intact(Space space);

 private:
  template <class Holder>
  struct Copy {
    std::unique_ptr<Holder> holder;
    Parts edited = {};  // where it differs from the unedited input
  };

  Copy<Staging>& copy_in(Space space) { return space == Space::device ? on_device_ : on_host_; }
  Parts take_edits(Parts& edited) const;

  const Problem& problem_;
  AnyData data_;
  u64 tables_checksum_;
  u64 checksum_;
  Editor editor_;
  Copy<Staging> on_host_;
  Copy<Staging> on_device_;
  Copy<TemporaryFile> in_file_;
};

}  // namespace tally
