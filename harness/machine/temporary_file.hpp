#pragma once

#include <string>

#include "harness/api/span.hpp"
#include "harness/machine/descriptor.hpp"

namespace tally {

// An unnamed file in TMPDIR, so that even a killed run leaves nothing behind.
class TemporaryFile {
 public:
  explicit TemporaryFile(Span<const std::byte> bytes);  // throws Unavailable

  void append(Span<const std::byte> bytes);

  void overwrite(u64 offset, Span<const std::byte> bytes) const;

  std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

  // Evicts the file from the page cache. Throws Unavailable if it stays there, as it does on tmpfs, or in the
  // cache that ZFS has of its own.
  void drop_from_cache() const;

 private:
  u64 cached_pages() const;

  Descriptor file_;
  u64 size_ = 0;
};

}  // namespace tally
