// An open-addressing hash table with linear probing, for one thread at a time. It lists the slots in use, so
// that reading and clearing it take time in proportion to its words. A `Slot` has:
//
//   count                 zero if the slot is empty, so that no word is reserved
//   hash()                the high bits pick the slot
//   same_word(other)      compares the bytes, not just the hash
//   length(), write_to(list)
//   keep_letters(store)   optional: makes it refer to a copy of its letters, and not to the text
#pragma once

#include <algorithm>
#include <bit>

#include "variants/word_frequency/detail/letter_store.hpp"
#include "variants/word_frequency/plain_loop.hpp"

namespace tally::word_frequency {

template <class Slot>
concept KeepsLetters = requires(Slot slot, LetterStore store) { slot.keep_letters(store); };

// Aligned to a cache line to avoid false sharing, since the threads' tables lie side by side.
template <class Slot>
class alignas(64) WordTable {
 public:
  // It doubles when half full. A compact one that is large waits until three quarters, at the cost of probes.
  enum Load : std::uint8_t { quick, compact };

  static constexpr Extent no_limit = {~u64{0}, ~u64{0}};

  // A new word that would take it past `limit` goes to the overflow: a plain list, which may repeat words.
  WordTable(const Setup& setup, Resources& resources, Load load = quick, Extent limit = no_limit)
      : resources_(resources),
        letters_(resources),
        hash_mask_(setup.hash_mask),
        load_(load),
        limit_(limit),
        overflow_(resources.buffer<Slot>(0)) {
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

  void add_all(Span<const Slot> words) {
    constexpr u64 ahead = 16;
    for (u64 i = 0; i < words.size() + ahead; ++i) {
      if (i < words.size()) {
        const Slot* const home = homes().of(words[i].hash());
        __builtin_prefetch(home, 1);
        __builtin_prefetch(home + 2, 1);  // the next line, which its probes may reach
      }
      if (i >= ahead) add(words[i - ahead]);
    }
  }

  bool is_full() const { return extent_.words == limit_.words; }
  void overflow(const Slot& word) {
    if (overflowed_ == overflow_.size()) overflow_.resize(std::max<u64>(4096, 2 * overflowed_));
    overflow_[overflowed_++] = word;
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
    letters_.clear();
  }

  void drain_to(ListWriter list) {
    drain([&](const Slot& word) { word.write_to(list); });
  }
  void clear() {
    drain([](const Slot&) {});
    overflowed_ = 0;
  }

  // Its words are valid until the next is added, and while their text is there.
  Span<const Slot> take_overflow() { return {overflow_.data(), std::exchange(overflowed_, 0)}; }

 private:
  Slot* find(const Slot& word) const {
    Slot* slot = homes().of(word.hash());
    while (slot->count != 0 && !slot->same_word(word))
      slot = slot + 1 == slots_.span().end() ? slots_.data() : slot + 1;
    return slot;
  }

  [[gnu::noinline]] void insert(Slot* slot, const Slot& word) {
    if (is_full() || word.length() > limit_.letters - extent_.letters) return overflow(word);
    if (extent_.words == used_.size()) {
      rebuild(2 * slots_.size());
      slot = find(word);
    }
    Slot kept = word;
    if constexpr (KeepsLetters<Slot>) kept.keep_letters(letters_);
    *slot = kept;
    used_[extent_.words++] = slot;
    extent_.letters += word.length();
  }

  // Early words tend to be frequent, and reinserting them first keeps them in their home slots.
  void rebuild(u64 count) {
    constexpr u64 large = 1 << 19;
    Buffer<Slot> other = resources_.buffer<Slot>(count);
    Buffer<Slot*> used =
        resources_.buffer<Slot*>(load_ == compact && count >= large ? count / 4 * 3 : count / 2);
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
  LetterStore letters_;
  u64 hash_mask_;
  Load load_;
  Extent limit_;
  Buffer<Slot> overflow_;
  u64 overflowed_ = 0;
  Buffer<Slot> slots_;
  Buffer<Slot*> used_;
  int shift_ = 0;
  Extent extent_;
};

}  // namespace tally::word_frequency
