// Privatization with OpenMP: each thread runs the serial loop into its own table, and the tables are merged
// in parallel. Memory grows with the threads times the vocabulary.

#include "variants/word_frequency/detail/threaded.hpp"
#include "variants/word_frequency/detail/viewed_words.hpp"

namespace tally::word_frequency {
namespace {

using OpenMp = Threaded<ViewedWord, count_viewed_words>;

TALLY_VARIANT(OpenMp, .summary = "The serial loop with one table per thread, merged in parallel",
              .threaded = true);

}  // namespace
}  // namespace tally::word_frequency
