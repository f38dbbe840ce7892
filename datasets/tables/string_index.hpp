// String interning: an open-addressing hash table that numbers strings in order of first appearance.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::datasets {

class StringIndex {
 public:
  // Returns the text's number, which is size() - 1 if it is new.
  u64 intern(std::string_view text) {
    if (2 * texts_.size() >= slots_.size()) grow();
    const u64 hash = hash_of(text);
    u64& slot = slots_[probe(text, hash)];
    if (slot == empty_slot) {
      slot = (hash & ~number_bits) | texts_.size();
      texts_.emplace_back(text);
    }
    return slot & number_bits;
  }

  std::optional<u64> find(std::string_view text) const {
    const u64 slot = slots_[probe(text, hash_of(text))];
    return slot == empty_slot ? std::nullopt : std::optional(slot & number_bits);
  }

  u64 size() const { return texts_.size(); }
  const std::string& operator[](u64 number) const { return texts_[number]; }
  std::vector<std::string> texts() && { return std::move(texts_); }

 private:
  // A slot holds a text's number, and above it the top bits of its hash, which save most comparisons.
  static constexpr u64 number_bits = (u64{1} << 40) - 1;
  static constexpr u64 empty_slot = ~u64{0};

  static u64 hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

  u64 probe(std::string_view text, u64 hash) const {
    for (u64 at = hash;; ++at) {
      at &= slots_.size() - 1;
      const u64 slot = slots_[at];
      if (slot == empty_slot || ((slot ^ hash) <= number_bits && texts_[slot & number_bits] == text))
        return at;
    }
  }

  void grow() {
    slots_.assign(2 * slots_.size(), empty_slot);
    for (u64 i = 0; i < texts_.size(); ++i) {
      const u64 hash = hash_of(texts_[i]);
      slots_[probe(texts_[i], hash)] = (hash & ~number_bits) | i;
    }
  }

  std::vector<std::string> texts_;
  std::vector<u64> slots_ = std::vector<u64>(16, empty_slot);  // a power of two, and at most half full
};

}  // namespace tally::datasets
