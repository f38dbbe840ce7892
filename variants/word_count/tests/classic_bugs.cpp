// Wrong variants that verify must catch: a recipe that is often recommended, each of its two faults alone,
// and one that knows only ASCII's spaces.

#include "variants/word_count/contract.hpp"

namespace tally::word_count {
namespace {

template <bool SpacesOnly, class Sum>
struct Buggy {
  Buggy(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    const Bytes text = input.text;
    Sum words = 0;
    for (u64 i = 0; i < text.size(); ++i) {
      // Misses the first word, and any after a line end or a tab.
      const bool after_space = i != 0 && text[i - 1] == ' ' && text[i] != ' ';
      words += (SpacesOnly ? after_space : starts_word(text, i)) ? 1 : 0;
    }
    output.words[0] = static_cast<u64>(words);
  }
};

// Takes a no-break space for a letter.
struct AsciiOnly {
  AsciiOnly(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    output.words[0] = 0;
    for (u64 i = 0; i < input.text.size(); ++i)
      output.words[0] += !is_space(input.text[i]) && (i == 0 || is_space(input.text[i - 1])) ? 1 : 0;
  }
};

using Both = Buggy<true, float>;
using SpacesOnly = Buggy<true, u64>;
using InFloat32 = Buggy<false, float>;
TALLY_VARIANT(Both, .summary = "Wrong on purpose", .sums = Summing::float32, .name = "bug_spaces_in_float32");
TALLY_VARIANT(AsciiOnly, .summary = "Wrong on purpose", .name = "bug_ascii_only");
TALLY_VARIANT(SpacesOnly, .summary = "Wrong on purpose", .name = "bug_spaces");
TALLY_VARIANT(InFloat32, .summary = "Wrong on purpose", .sums = Summing::float32, .name = "bug_float32");

}  // namespace
}  // namespace tally::word_count
