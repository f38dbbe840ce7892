// How a problem changes its input between timed calls, so that a variant gains nothing by keeping an answer.
#pragma once

#include <vector>

#include "harness/api/span.hpp"

namespace tally {

// Writes to an input in host memory, and remembers what it overwrote.
class Editor {
 public:
  struct Edit {
    Span<const std::byte> place;
    std::vector<std::byte> before;
  };

  // From the system, so that no variant can foresee it, and no two forked workers agree.
  static u64 random(u64 below);
  // Ascending random indices below `items`: one to four in each eighth, so that no part of the input stays
  // the same.
  static std::vector<u64> places(u64 items);

  template <class T>
  void set(const T& element, T value) {
    write({reinterpret_cast<const std::byte*>(&element), sizeof(T)}, &value);
  }
  void write(Span<const std::byte> place, const void* from);

  const std::vector<Edit>& edits() const { return edits_; }
  void undo(std::size_t kept = 0);  // all but the first `kept` edits

 private:
  std::vector<Edit> edits_;
};

// Changes the character at `index` to a near one, and returns where it wrote. Valid UTF-8 stays valid.
u64 change_character(Span<const u8> text, u64 index, Editor& editor);

}  // namespace tally
