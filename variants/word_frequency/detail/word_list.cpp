#include "variants/word_frequency/detail/word_list.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "harness/api/parallel.hpp"

namespace tally::word_frequency {
namespace {

u64 hash_of(std::string_view word) { return std::hash<std::string_view>{}(word); }

}  // namespace

u64 WordList::place_of(std::string_view wanted, u64 hash) const {
  for (u64 place = hash;; ++place) {
    place &= index_.size() - 1;
    const IndexSlot& link = index_[place];
    if (link.entry == 0 || (link.hash == hash && word(entries_[link.entry - 1]) == wanted)) return place;
  }
}

std::optional<u64> WordList::find(std::string_view word) const {
  const u64 entry = index_.empty() ? 0 : index_[place_of(word, hash_of(word))].entry;
  return entry == 0 ? std::nullopt : std::optional(entry - 1);
}

void WordList::grow_index(u64 words) {
  if (2 * words <= index_.size()) return;
  const std::vector<IndexSlot> old = std::exchange(index_, std::vector<IndexSlot>(std::bit_ceil(2 * words)));
  for (const IndexSlot& link : old) {
    if (link.entry == 0) continue;
    u64 place = link.hash & (index_.size() - 1);
    while (index_[place].entry != 0) place = (place + 1) & (index_.size() - 1);
    index_[place] = link;
  }
}

void WordList::add(std::string_view word, u64 hash, u64 count) {
  grow_index(entries_.size() + 1);
  IndexSlot& link = index_[place_of(word, hash)];
  if (link.entry == 0) {
    entries_.push_back({0, letters_.size(), word.size()});
    letters_ += word;
    link = {hash, entries_.size()};
  }
  entries_[link.entry - 1].count += count;
}

void WordList::add(std::string_view word, u64 count) {
  make_searchable();
  add(word, hash_of(word), count);
}

void WordList::make_searchable() {
  if (searchable()) return;
  const WordList plain = std::exchange(*this, {});
  make_room_for(plain);
  insert_all(plain);
}

void WordList::make_room_for(const WordList& other) {
  entries_.reserve(other.entries_.size());
  letters_.reserve(other.letters_.size());
  grow_index(other.entries_.size());
}

// The first list is only copied, so a stream of one window never builds the index.
void WordList::add_all(const WordList& other) {
  if (entries_.empty() && index_.empty()) {
    *this = other;
  } else {
    make_searchable();
    insert_all(other);
  }
}

// This is part of a stream's measured time. In a long text most of a window's words are already known, and
// threads can count those in parallel. A lookup is three cache misses, so each batch prefetches them in
// stages.
void WordList::insert_all(const WordList& other) {
  constexpr u64 batch = 32;
  constexpr u64 entries_per_task = 1 << 15;  // fewer are not worth starting a thread for
  struct Unknown {
    u64 hash;
    const Entry* entry;
  };
  std::vector<std::vector<Unknown>> unknown(ceil_div(other.entries_.size(), entries_per_task));
  grow_index(other.entries_.size());
  const auto link_of = [this](u64 hash) { return &index_[hash & (index_.size() - 1)]; };

  parallel_for(other.entries_.size(), entries_per_task, [&](u64 first, u64 last) {
    std::vector<Unknown>& mine = unknown[first / entries_per_task];
    for (std::array<u64, batch> hashes{}; first < last; first += batch) {
      const Span<const Entry> entries(&other.entries_[first], std::min(batch, last - first));
      for (u64 i = 0; i < entries.size(); ++i) {
        hashes[i] = hash_of(other.word(entries[i]));
        __builtin_prefetch(link_of(hashes[i]));
      }
      std::array<const Entry*, batch> likely{};
      for (u64 i = 0; i < entries.size(); ++i) {
        const IndexSlot* link = link_of(hashes[i]);
        while (link->entry != 0 && link->hash != hashes[i]) link = link_of(link - index_.data() + 1);
        if (link->entry != 0) __builtin_prefetch(likely[i] = &entries_[link->entry - 1]);
      }
      for (const Entry* entry : likely) {
        if (entry != nullptr) __builtin_prefetch(&letters_[entry->offset]);
      }
      for (u64 i = 0; i < entries.size(); ++i) {
        if (const u64 known = index_[place_of(other.word(entries[i]), hashes[i])].entry) {
          // Only a faulty list names a word twice, but its counts must not depend on timing.
          std::atomic_ref(entries_[known - 1].count).fetch_add(entries[i].count, std::memory_order_relaxed);
        } else {
          mine.push_back({hashes[i], &entries[i]});
        }
      }
    }
  });

  for (const std::vector<Unknown>& words : unknown) {
    for (u64 i = 0; i < words.size(); ++i) {
      if (i + batch < words.size()) __builtin_prefetch(link_of(words[i + batch].hash));
      add(other.word(*words[i].entry), words[i].hash, words[i].entry->count);
    }
  }
}

}  // namespace tally::word_frequency
