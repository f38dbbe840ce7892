// The CPU looks names up, and packs each position's weight, price and change side by side: an array of
// structures. The CPU writes one stream, and a warp's loads are 24 bytes apart.

#include "variants/portfolio_value/detail/host_lookup.cuh"

namespace tally::portfolio_value {
namespace {

struct Structures {
  Packed* positions;

  Structures(double* room, u64 /*count*/) : positions(reinterpret_cast<Packed*>(room)) {}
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
