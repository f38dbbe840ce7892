// Privatization with OpenMP: each thread runs the serial loop into its own table, and spills the words that
// do not fit into shared tables.

#include "variants/word_frequency/detail/threaded.hpp"
#include "variants/word_frequency/detail/viewed_words.hpp"

namespace tally::word_frequency {
namespace {

using OpenMp = Threaded<ViewedWord, count_viewed_words>;

TALLY_VARIANT(OpenMp, .summary = "The serial loop with one table per thread, merged in parallel",
              .threaded = true);

}  // namespace
}  // namespace tally::word_frequency
