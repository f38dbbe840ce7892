// Numbers the distinct texts of a column in order of first appearance.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::datasets {

class Distinct {
 public:
  u64 number_of(std::string_view text) {
    if (2 * texts_.size() >= slots_.size()) grow();
    const u64 hash = hash_of(text);
    u64& slot = slots_[place_of(text, hash)];
    if (slot == vacant) {
      slot = (hash & ~number_bits) | texts_.size();
      texts_.emplace_back(text);
    }
    return slot & number_bits;
  }

  std::optional<u64> find(std::string_view text) const {
    const u64 slot = slots_[place_of(text, hash_of(text))];
    return slot == vacant ? std::nullopt : std::optional(slot & number_bits);
  }

  u64 size() const { return texts_.size(); }
  const std::string& operator[](u64 number) const { return texts_[number]; }
  std::vector<std::string> texts() && { return std::move(texts_); }

 private:
  // A slot holds a number and, to spare most comparisons of texts, the top of its text's hash.
  static constexpr u64 number_bits = (u64{1} << 40) - 1;
  static constexpr u64 vacant = ~u64{0};

  static u64 hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

  u64 place_of(std::string_view text, u64 hash) const {
    for (u64 at = hash;; ++at) {
      at &= slots_.size() - 1;
      const u64 slot = slots_[at];
      if (slot == vacant || ((slot ^ hash) <= number_bits && texts_[slot & number_bits] == text)) return at;
    }
  }

  void grow() {
    slots_.assign(2 * slots_.size(), vacant);
    for (u64 i = 0; i < texts_.size(); ++i) {
      const u64 hash = hash_of(texts_[i]);
      slots_[place_of(texts_[i], hash)] = (hash & ~number_bits) | i;
    }
  }

  std::vector<std::string> texts_;
  std::vector<u64> slots_ = std::vector<u64>(16, vacant);  // a power of two, and at most half full
};

}  // namespace tally::datasets
