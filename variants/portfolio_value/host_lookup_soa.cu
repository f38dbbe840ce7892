// Lookups on the CPU, packed as a structure of arrays (SoA): weights, prices and changes apart. A warp's
// loads coalesce, but the CPU writes three streams.

#include "variants/portfolio_value/detail/host_lookup.cuh"

namespace tally::portfolio_value {
namespace {

struct Arrays {
  double* weights;
  double* prices;
  double* changes;

  Arrays(double* staging, u64 count)
      : weights(staging), prices(staging + count), changes(staging + 2 * count) {}
  void store(u64 i, const Packed& packed) const {
    weights[i] = packed.weight;
    prices[i] = packed.price;
    changes[i] = packed.change;
  }
  __device__ Packed load(u64 i) const { return {weights[i], prices[i], changes[i]}; }
};

template <u32 Words>
using HostLookupSoa = HostLookup<Words, Arrays>;

TALLY_VARIANT(AnyWidth<HostLookupSoa>,
              .summary = "The CPU looks up and packs three arrays; the GPU sums the chunk before",
              .sums = Summing::float64, .reproducible = true, .threaded = true, .uses_host = true,
              .own_transfers = true);

}  // namespace
}  // namespace tally::portfolio_value
