#pragma once

#include <atomic>

#include "harness/machine/input_file.hpp"

namespace tally {

// Bytes [first, last) of a file, mapped with mmap. Touching an unreadable page would normally kill the
// process with SIGBUS. Here a signal handler replaces the mapping with zeros, and check() then throws. The
// handler protects only the newest mapping.
class Mapping {
 public:
  Mapping(const InputFile& file, u64 first, u64 last);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  Span<const std::byte> bytes() const { return pages_.slice(first_ - start_, pages_.size()); }

  // Call it after reading, before trusting what was read. Throws InputError.
  void check() const;

 private:
  static bool replace_with_zeros(const std::byte* address);

  static inline std::atomic<Mapping*> newest = nullptr;
  const InputFile& file_;
  u64 first_;
  u64 start_;  // the file offset of the first page
  Span<std::byte> pages_;
  std::atomic<const std::byte*> fault_ = nullptr;
};

}  // namespace tally
