#pragma once

#include <string>

#include "harness/api/span.hpp"
#include "harness/machine/descriptor.hpp"

namespace tally {

// A copy of some bytes in the folder that TMPDIR names. It has no name there, so that even a killed
// run leaves nothing behind.
class TemporaryFile {
 public:
  explicit TemporaryFile(Span<const std::byte> bytes);  // throws Unavailable

  void append(Span<const std::byte> bytes);

  std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

  // Takes it out of the page cache. Throws Unavailable if it stays, as on a file system in memory.
  void drop_from_cache() const;

 private:
  u64 cached_pages() const;

  Descriptor file_;
  u64 size_ = 0;
};

}  // namespace tally
