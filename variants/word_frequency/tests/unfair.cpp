// Keeps its answers by a hash of the whole text. That is always right, so it must gain nothing instead: it
// reports a timed call whose text it has seen.

#include <set>

#include "variants/word_frequency/contract.hpp"

namespace tally::word_frequency {
namespace {

struct KeepsByHash {
  KeepsByHash(const Setup& setup, u64 capacity, Resources&) : setup(setup), timed(capacity == 400'000) {}

  void operator()(Input input, Output& output, Stream) const {
    static std::set<u64> seen;
    if (timed && !seen.insert(std::hash<std::string_view>{}(as_chars(input.text))).second)
      throw std::runtime_error("it could have replayed its answer");
    Contract::store(Contract::reference(setup, input), output);
  }

  Setup setup;
  bool timed;
};

TALLY_VARIANT(KeepsByHash, .summary = "Keeps its answers by a hash", .name = "unfair_hash");

}  // namespace
}  // namespace tally::word_frequency
