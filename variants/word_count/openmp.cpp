// A reduction with OpenMP: each thread runs the plain loop over stretches, and the counts are added.

#include "variants/word_count/detail/plain_loop.hpp"
#include "variants/word_count/detail/threaded.hpp"

namespace tally::word_count {
namespace {

TALLY_VARIANT(Threaded<count_starts>, .summary = "The plain loop on every thread", .reproducible = true,
              .threaded = true);

}  // namespace
}  // namespace tally::word_count
