// Two shortcuts that word tables often take. Verify must catch them.

#include <map>

#include "variants/word_frequency/plain_loop.hpp"

namespace tally::word_frequency {
namespace {

// Treats words with equal `key(word, hash_mask)` as one word.
template <auto key>
struct Buggy {
  Buggy(const Setup& setup, u64 /*capacity*/, Resources&) : hash_mask(setup.hash_mask) {}

  void operator()(Input input, Output& output, Stream) const {
    std::map<decltype(key("", 0)), std::pair<Bytes, u64>> counts;
    Extent all;
    for_each_word(input.text, [&](Bytes word) {
      const auto [entry, added] = counts.try_emplace(key(as_chars(word), hash_mask), word, 0);
      ++entry->second.second;
      if (added) all = {all.words + 1, all.letters + word.size()};
    });
    ListWriter::make_room(output, all);
    ListWriter list(output);
    for (const auto& entry : counts) list.write(entry.second.first, entry.second.second);
  }

  u64 hash_mask;
};

u64 hash_alone(std::string_view word, u64 mask) { return std::hash<std::string_view>{}(word)&mask; }
std::string_view padded(std::string_view word, u64) {
  return word.substr(0, word.find_last_not_of('\0') + 1);
}

TALLY_VARIANT(Buggy<hash_alone>, .summary = "Wrong on purpose", .name = "bug_trusts_the_hash");
TALLY_VARIANT(Buggy<padded>, .summary = "Wrong on purpose", .name = "bug_pads_with_zeros");

}  // namespace
}  // namespace tally::word_frequency
