// The serial loop on every thread, each with a table of its own, and then a merge that they share.

#include "variants/word_frequency/detail/threaded.hpp"
#include "variants/word_frequency/detail/viewed_words.hpp"

namespace tally::word_frequency {
namespace {

using OpenMp = Threaded<ViewedWord, count_viewed_words>;

TALLY_VARIANT(OpenMp, .summary = "The serial loop with a table a thread, merged in parallel",
              .threaded = true);

}  // namespace
}  // namespace tally::word_frequency
