// Abseil's flat_hash_map (a Swiss table): open addressing that compares one byte of the hash with 16 slots at
// once. It runs on one thread.

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include "variants/word_frequency/detail/library_map.hpp"

namespace tally::word_frequency {
namespace {

using AbslFlatHashMap = LibraryMap<absl::flat_hash_map, absl::Hash>;

TALLY_VARIANT(AbslFlatHashMap, .summary = "absl::flat_hash_map, keyed by views of the text",
              .role = Role::peer);

}  // namespace
}  // namespace tally::word_frequency
