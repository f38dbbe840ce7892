// One thread's open-addressing hash table, with linear probing. It doubles when half full. It lists the slots
// in use, so that reading and clearing it take time in proportion to its words. A `Slot` has:
//
//   count                 zero if the slot is empty, so that no word is reserved
//   hash()                the high bits pick the slot
//   same_word(other)      compares the bytes, not just the hash
//   length(), write_to(list)
#pragma once

#include <algorithm>
#include <bit>

#include "variants/word_frequency/plain_loop.hpp"

namespace tally::word_frequency {

// Aligned to a cache line to avoid false sharing, since the threads' tables lie side by side.
template <class Slot>
class alignas(64) WordTable {
 public:
  WordTable(const Setup& setup, Resources& resources) : resources_(resources), hash_mask_(setup.hash_mask) {
    constexpr u64 first_slots = 1024;
    rebuild(first_slots);
  }

  Extent extent() const { return extent_; }

  // Maps a hash to its home slot, where probing starts. It is valid until the table grows.
  struct Homes {
    Slot* slots;
    u64 hash_mask;
    int shift;

    Slot* of(u64 hash) const { return slots + ((hash & hash_mask) >> shift); }
  };
  Homes homes() const { return {slots_.data(), hash_mask_, shift_}; }

  void add(const Slot& word) {
    Slot* const slot = find(word);
    if (slot->count != 0) {
      slot->count += word.count;
    } else {
      insert(slot, word);
    }
  }

  // In order of first appearance.
  template <class Visit>
  void for_each(Visit visit) const {
    constexpr u64 ahead = 16;
    for (u64 i = 0; i < extent_.words; ++i) {
      if (i + ahead < extent_.words) __builtin_prefetch(used_[i + ahead]);
      visit(*used_[i]);
    }
  }

  // Like for_each(), but leaves the table empty.
  template <class Visit>
  void drain(Visit visit) {
    for_each([&](Slot& slot) {
      visit(slot);
      slot = {};
    });
    extent_ = {};
  }

 private:
  Slot* find(const Slot& word) const {
    Slot* slot = homes().of(word.hash());
    while (slot->count != 0 && !slot->same_word(word))
      slot = slot + 1 == slots_.span().end() ? slots_.data() : slot + 1;
    return slot;
  }

  [[gnu::noinline]] void insert(Slot* slot, const Slot& word) {
    if (extent_.words == used_.size()) {
      rebuild(2 * slots_.size());
      slot = find(word);
    }
    *slot = word;
    used_[extent_.words++] = slot;
    extent_.letters += word.length();
  }

  // Early words tend to be frequent, and reinserting them first keeps them in their home slots.
  void rebuild(u64 count) {
    Buffer<Slot> other = resources_.buffer<Slot>(count);
    Buffer<Slot*> used = resources_.buffer<Slot*>(count / 2);
    std::fill_n(other.data(), count, Slot{});
    std::swap(slots_, other);
    shift_ = std::countl_zero(count) + 1;
    u64 moved = 0;
    for_each([&](const Slot& word) {
      used[moved] = find(word);
      *used[moved++] = word;
    });
    used_ = std::move(used);
  }

  Resources resources_;
  u64 hash_mask_;
  Buffer<Slot> slots_;
  Buffer<Slot*> used_;
  int shift_ = 0;
  Extent extent_;
};

}  // namespace tally::word_frequency
