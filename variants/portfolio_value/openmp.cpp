// The serial loop on every thread, with OpenMP. The table is read-only, so they share it without locks.

#include "variants/portfolio_value/detail/open_loop.hpp"
#include "variants/portfolio_value/detail/threaded.hpp"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
using OpenMp = Threaded<OpenLoop<Words>>;

TALLY_VARIANT(AnyWidth<OpenMp>, .summary = "The serial loop on every thread, with one shared table",
              .sums = Summing::float64, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::portfolio_value
