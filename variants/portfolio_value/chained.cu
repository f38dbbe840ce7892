// Separate chaining, as in a C hash library: each bucket heads a linked list of entries. Links are indices,
// since pointers would not survive the copy to the device. The cost is pointer chasing: each load depends on
// the one before, and a warp waits for its longest list.

#include <algorithm>
#include <bit>

#include "variants/portfolio_value/detail/segmented_sums.cuh"

namespace tally::portfolio_value {
namespace {

constexpr u32 no_entry = ~u32{0};

template <u32 Words>
struct Entry {
  Name<Words> name;
  u32 next;
  Quote quote;
};

template <u32 Words>
struct Chains {
  Span<const u32> heads;
  const Entry<Words>* entries;

  TALLY_HOST_DEVICE u32 bucket_of(const Name<Words>& name) const {
    return scale(high_half(name.hash()), static_cast<u32>(heads.size()));
  }
  __device__ Found find(const Name<Words>& name) const {
    for (u32 i = heads[bucket_of(name)]; i != no_entry;) {
      const Entry<Words> entry = entries[i];
      if (entry.name == name) return {entry.quote, true};
      i = entry.next;
    }
    return {};
  }
};

template <u32 Words>
class Chained {
 public:
  Chained(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : sums_(resources, resources.tuning("block")) {
    // Two to four buckets per name keep the lists short.
    const auto heads = resources.buffer<u32>(std::bit_ceil(2 * setup.quotes.size()), Space::host);
    const auto entries = resources.buffer<Entry<Words>>(setup.quotes.size(), Space::host);
    std::fill_n(heads.data(), heads.size(), no_entry);
    const Chains<Words> chains{heads.span(), entries.data()};
    for (u32 row = 0; row < entries.size(); ++row) {
      const auto name = Name<Words>::at(setup.names, row);
      entries[row] = {name, std::exchange(heads[chains.bucket_of(name)], row), setup.quotes[row]};
    }
    heads_ = upload<u32>(heads.span(), resources);
    entries_ = upload<Entry<Words>>(entries.span(), resources);
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    sums_(input, {{heads_.span(), entries_.data()}}, output.totals_for(input), stream);
  }

 private:
  Buffer<u32> heads_;
  Buffer<Entry<Words>> entries_;
  SegmentedSums<TableTerms<Words, Chains<Words>>> sums_;
};

TALLY_VARIANT(AnyWidth<Chained>, .summary = "Separate chaining, as in a C hash library",
              .sums = Summing::float64, .reproducible = true, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::portfolio_value
