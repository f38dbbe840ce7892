// Say here what your idea is. As it stands, this is a plain and correct start:
// the standard library's map counts views of the text.

#include <string_view>
#include <unordered_map>

#include "variants/word_frequency/plain_loop.hpp"

namespace tally::word_frequency {
namespace {

struct Mine {
  // Untimed: allocate from `resources` and build tables here. If you write a hash, AND it with
  // Setup::hash_mask, so that verify can make words collide.
  Mine(const Setup&, u64 /*capacity*/, Resources&) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(Input input, Output& output, Stream) const {
    std::unordered_map<std::string_view, u64> counts;
    for_each_word(input.text, [&](Bytes word) { ++counts[as_chars(word)]; });

    Extent all{counts.size()};
    for (const auto& [word, count] : counts) all.letters += word.size();
    ListWriter::make_room(output, all);
    ListWriter list(output);
    for (const auto& [word, count] : counts)
      list.write({reinterpret_cast<const u8*>(word.data()), word.size()}, count);
  }
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line");

}  // namespace
}  // namespace tally::word_frequency
