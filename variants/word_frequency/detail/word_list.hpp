// Words with their counts, on the host. The harness merges and compares these; no variant counts with them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/api/span.hpp"

namespace tally::word_frequency {

struct Entry {
  u64 count;
  u64 offset;  // of the word's bytes among the list's letters
  u64 length;
};

class WordList {
 public:
  WordList() = default;
  // A plain copy, which may list a word twice.
  WordList(Span<const Entry> entries, std::string_view letters)
      : entries_(entries.begin(), entries.end()), letters_(letters) {}

  const std::vector<Entry>& entries() const { return entries_; }
  std::string_view letters() const { return letters_; }
  std::string_view word(const Entry& entry) const { return {letters_.data() + entry.offset, entry.length}; }

  // A plain copy has no hash index until it is made searchable or added to. That also merges repeated words.
  bool searchable() const { return entries_.empty() || !index_.empty(); }
  void make_searchable();
  void make_room_for(const WordList& other);             // of an empty list, for as many words and letters
  std::optional<u64> find(std::string_view word) const;  // returns its index in entries()
  void add(std::string_view word, u64 count);
  void add_all(const WordList& other);

 private:
  struct IndexSlot {
    u64 hash = 0;
    u64 entry = 0;  // the index in entries_ plus one, or 0 if the slot is empty
  };

  u64 place_of(std::string_view wanted, u64 hash) const;
  void add(std::string_view word, u64 hash, u64 count);
  void insert_all(const WordList& other);
  void grow_index(u64 words);

  std::vector<Entry> entries_;
  std::string letters_;
  std::vector<IndexSlot> index_;
};

}  // namespace tally::word_frequency
