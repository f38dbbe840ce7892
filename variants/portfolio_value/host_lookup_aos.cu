// Lookups on the CPU, packed as an array of structures (AoS): weight, price and change side by side. The CPU
// writes one stream, but neighbouring lanes load addresses 24 bytes apart.

#include "variants/portfolio_value/detail/host_lookup.cuh"

namespace tally::portfolio_value {
namespace {

struct Structures {
  Packed* positions;

  Structures(double* staging, u64 /*count*/) : positions(reinterpret_cast<Packed*>(staging)) {}
  void store(u64 i, const Packed& packed) const { positions[i] = packed; }
  __device__ Packed load(u64 i) const { return positions[i]; }
};

template <u32 Words>
using HostLookupAos = HostLookup<Words, Structures>;

TALLY_VARIANT(AnyWidth<HostLookupAos>,
              .summary = "The CPU looks up and packs structures; the GPU sums the chunk before",
              .sums = Summing::float64, .reproducible = true, .threaded = true, .uses_host = true,
              .own_transfers = true);

}  // namespace
}  // namespace tally::portfolio_value
