// One loop over the bytes, which hashes each word with FNV-1a as it goes, and one open-addressing table with
// linear probing. The end of every word costs a mispredicted branch.

#include "variants/word_frequency/detail/viewed_words.hpp"

namespace tally::word_frequency {
namespace {

struct Serial {
  Serial(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : hash_mask(setup.hash_mask), table(setup, resources) {}

  void operator()(Input input, Output& output, Stream) {
    table.clear();  // a call that threw may have left words
    count_viewed_words(input.text, hash_mask, table);
    ListWriter::make_room(output, table.extent());
    table.drain_to(ListWriter(output));
  }

  u64 hash_mask;
  WordTable<ViewedWord> table;
};

TALLY_VARIANT(Serial, .summary = "A byte at a time into one table with linear probing", .reproducible = true);

}  // namespace
}  // namespace tally::word_frequency
