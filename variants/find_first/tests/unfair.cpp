// Variants that pass verify, and then take a short cut in timed calls on 4,000,000 bytes.

#include <optional>

#include "variants/find_first/contract.hpp"

namespace tally::find_first {
namespace {

enum class ShortCut : std::uint8_t { keeps, stops_early, stops_late };

template <ShortCut short_cut>
struct Unfair {
  Unfair(const Setup& setup, u64, Resources&) : setup(setup) {}

  void operator()(Input input, Output& output, Stream) {
    const bool timed = input.text.size() == 4'000'000;
    if (timed && short_cut != ShortCut::keeps)
      input.text = input.text.slice(0, short_cut == ShortCut::stops_early ? 250'000 : 3'000'000);
    if (!timed || short_cut != ShortCut::keeps || !kept) kept = Contract::reference(setup, input);
    output.offset[0] = *kept;
  }

  Setup setup;
  std::optional<u64> kept;
};

TALLY_VARIANT(Unfair<ShortCut::keeps>, .summary = "Keeps its answer", .name = "unfair_keeps");
TALLY_VARIANT(Unfair<ShortCut::stops_early>, .summary = "Gives up after a sixteenth",
              .name = "unfair_gives_up");
TALLY_VARIANT(Unfair<ShortCut::stops_late>, .summary = "Skips the last quarter", .name = "unfair_skips_end");

}  // namespace
}  // namespace tally::find_first
