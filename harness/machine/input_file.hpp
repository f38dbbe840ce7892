#pragma once

#include <string>

#include "harness/api/span.hpp"
#include "harness/machine/descriptor.hpp"

namespace tally {

// A regular file, which must not shrink while it is open. Failures throw InputError.
class InputFile {
 public:
  InputFile(const std::string& path, std::string name);  // `name` is for messages

  int descriptor() const { return file_.get(); }
  u64 size() const { return size_; }

  // Fills all of `to`. Threads may call it at once.
  void read(u64 offset, Span<std::byte> to) const;

  void check_length() const;
  // Throws for a read that ended early. The cause is that the file shrank, or else `error_number`.
  [[noreturn]] void fail_at(u64 offset, int error_number) const;

 private:
  std::string name_;
  Descriptor file_;
  u64 size_ = 0;
};

}  // namespace tally
