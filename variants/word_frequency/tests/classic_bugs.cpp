// Shortcuts that word tables often take. Verify must catch them.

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

// Accumulates windows, and counts them all at the end. It keeps copies of them, or only views.
template <class Window, bool clears>
struct Hoarder {
  Hoarder(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    Contract::store(Contract::reference({}, input), output);
  }
  void begin_windows(Stream) {
    if (clears) windows.clear();
  }
  void add_window(Input input, Stream) { windows.emplace_back(as_chars(input.text)); }
  void finish_windows(Output& output, Stream) const {
    Result all;
    for (const Window& window : windows)
      all.add_all(Contract::reference({}, {{reinterpret_cast<const u8*>(window.data()), window.size()}}));
    Contract::store(all, output);
  }

  std::vector<Window> windows;
};
using KeepsViews = Hoarder<std::string_view, true>;
using NeverForgets = Hoarder<std::string, false>;

u64 hash_alone(std::string_view word, u64 mask) { return std::hash<std::string_view>{}(word)&mask; }
std::string_view padded(std::string_view word, u64) {
  return word.substr(0, word.find_last_not_of('\0') + 1);
}

TALLY_VARIANT(Buggy<hash_alone>, .summary = "Wrong on purpose", .name = "bug_trusts_the_hash");
TALLY_VARIANT(Buggy<padded>, .summary = "Wrong on purpose", .name = "bug_pads_with_zeros");
TALLY_VARIANT(KeepsViews, .summary = "Wrong on purpose", .name = "bug_views_old_windows");
TALLY_VARIANT(NeverForgets, .summary = "Wrong on purpose", .name = "bug_keeps_old_streams");

}  // namespace
}  // namespace tally::word_frequency
