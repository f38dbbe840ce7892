// A pipe that gives a few bytes at a time.
#pragma once

#include <algorithm>

#include "fuzz/target.hpp"
#include "harness/api/reader.hpp"

namespace tally::fuzz {

class Trickle final : public Reader {
 public:
  Trickle(std::string_view bytes, u64 step) : Reader("pipe"), bytes_(bytes), step_(step) {}

  std::optional<u64> size() const override { return std::nullopt; }

  u64 read(u64 offset, Span<std::byte> to) override {
    require(offset == given_, "a pipe is read out of order");
    const u64 count = bytes_.copy(reinterpret_cast<char*>(to.data()), std::min(to.size(), step_), given_);
    given_ += count;
    return count;
  }

 private:
  std::string_view bytes_;
  u64 step_;
  u64 given_ = 0;
};

}  // namespace tally::fuzz
