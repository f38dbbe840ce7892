// std::unordered_map: separate chaining, with one allocation per distinct word. It runs on one thread.

#include <unordered_map>

#include "variants/word_frequency/detail/library_map.hpp"

namespace tally::word_frequency {
namespace {

using StdUnorderedMap = LibraryMap<std::unordered_map, std::hash>;

TALLY_VARIANT(StdUnorderedMap, .summary = "std::unordered_map, keyed by views of the text",
              .role = Role::peer);

}  // namespace
}  // namespace tally::word_frequency
