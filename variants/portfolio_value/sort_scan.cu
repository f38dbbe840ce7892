// A sort-merge join, with no hash table. Positions are sorted by name and matched against the sorted table,
// and a segmented reduction adds up their quotes. Any order of names will do, so the key is 32 bits of a
// hash, and the sort costs four radix passes for names of any width.

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <vector>

#include "variants/portfolio_value/detail/segmented_sums.cuh"

namespace tally::portfolio_value {
namespace {

constexpr u32 no_row = ~u32{0};
constexpr u32 join_threads = 256;
constexpr u32 join_items = 8 * join_threads;

struct KeysAndIndices {
  u32* keys;
  u32* indices;
};

// The table's names, sorted by key.
struct SortedTable {
  Span<const u32> keys;
  Span<const u64> names;
};

template <u32 Words>
__global__ void make_keys(Span<const u64> names, u32 count, KeysAndIndices out) {
  for (const u64 i : grid_stride(count)) {
    out.keys[i] = high_half(Name<Words>::at(names, i).hash());
    out.indices[i] = static_cast<u32>(i);
  }
}

__device__ u32 lower_bound(Span<const u32> keys, u32 low, u32 high, u32 key) {
  while (low < high) {
    const u32 middle = (low + high) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// A block takes a run of the sorted positions, which can match only a short run of the table.
template <u32 Words>
__global__ void join(KeysAndIndices sorted, u32 count, Span<const u64> names, SortedTable table, u32* rows) {
  __shared__ u32 bounds[2];
  const u32 first = blockIdx.x * join_items;
  const u32 last = min(first + join_items, count);
  if (threadIdx.x < 2) {
    const u32 key = sorted.keys[threadIdx.x == 0 ? first : last - 1];
    bounds[threadIdx.x] = lower_bound(table.keys, 0, static_cast<u32>(table.keys.size()), key);
  }
  __syncthreads();
  for (const u32 i : Strided<u32>{first + threadIdx.x, join_threads, last}) {
    const u32 key = sorted.keys[i];
    const u32 index = sorted.indices[i];
    const auto name = Name<Words>::at(names, index);
    u32 match = no_row;
    for (u32 row = lower_bound(table.keys, bounds[0], bounds[1], key);
         row < table.keys.size() && table.keys[row] == key; ++row) {
      if (Name<Words>::at(table.names, row) == name) match = row;
    }
    rows[index] = match;
  }
}

struct JoinedTerms {
  static constexpr u32 rows = 4;
  struct Loaded {
    u32 row = no_row;
    double weight = 0;
  };

  const u32* matches;
  const Quote* quotes;

  __device__ void prepare() const {}
  __device__ Loaded load(const Input& input, u64 i) const {
    return {__ldcs(&matches[i]), __ldcs(&input.weights[i])};
  }
  __device__ Found fetch(Loaded loaded) const {
    return loaded.row == no_row ? Found{} : Found{quotes[loaded.row], true};
  }
  __device__ Total finish(Loaded loaded, const Found& found) const { return found.times(loaded.weight); }
};

template <u32 Words>
class SortScan {
 public:
  SortScan(const Setup& setup, u64 capacity, Resources& resources)
      : piece_(std::min(capacity, max_piece)),
        pairs_(resources.buffer<u32>(4 * piece_)),
        matches_(resources.buffer<u32>(capacity)),
        sums_(resources) {
    upload_sorted(setup, resources);
    workspace_ = resources.buffer<std::byte>(sort(static_cast<u32>(piece_), nullptr));
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    for (u64 first = 0; first < input.positions(); first += piece_) {
      const auto count = static_cast<u32>(std::min(piece_, input.positions() - first));
      const Span<const u64> names = input.names.slice(first * Words, (first + count) * Words);
      launch(make_keys<Words>, grid_over(count / 4), stream, names, count, pair(0));
      sort(count, stream);
      launch(join<Words>, {static_cast<u32>(ceil_div(count, join_items)), join_threads}, stream, pair(1),
             count, names, SortedTable{keys_.span(), names_.span()}, &matches_[first]);
    }
    sums_(input, {matches_.data(), quotes_.data()}, output.totals_for(input), stream);
  }

 private:
  // The join accesses a piece at random, so a piece should fit in L2.
  static constexpr u64 max_piece = (u64{2} << 20) / Words;

  KeysAndIndices pair(u64 n) const {
    return {pairs_.data() + 2 * n * piece_, pairs_.data() + (2 * n + 1) * piece_};
  }

  void upload_sorted(const Setup& setup, Resources& resources) {
    std::vector<u64> order(setup.quotes.size());
    for (u64 row = 0; row < order.size(); ++row)
      order[row] = u64{high_half(Name<Words>::at(setup.names, row).hash())} << 32 | row;
    std::sort(order.begin(), order.end());
    std::vector<u32> keys(order.size());
    std::vector<u64> names(order.size() * Words);
    std::vector<Quote> quotes(order.size());
    for (u64 i = 0; i < order.size(); ++i) {
      const u64 row = static_cast<u32>(order[i]);
      keys[i] = high_half(order[i]);
      std::copy_n(&setup.names[row * Words], Words, &names[i * Words]);
      quotes[i] = setup.quotes[row];
    }
    keys_ = upload<u32>({keys.data(), keys.size()}, resources);
    names_ = upload<u64>({names.data(), names.size()}, resources);
    quotes_ = upload<Quote>({quotes.data(), quotes.size()}, resources);
  }

  // While the workspace is null, CUB only reports its size.
  std::size_t sort(u32 count, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceRadixSort::SortPairs(workspace_.data(), bytes, pair(0).keys, pair(1).keys,
                                               pair(0).indices, pair(1).indices, static_cast<int>(count), 0,
                                               32, stream));
    return bytes;
  }

  u64 piece_;
  Buffer<u32> keys_;
  Buffer<u64> names_;
  Buffer<Quote> quotes_;
  Buffer<u32> pairs_;
  Buffer<u32> matches_;
  Buffer<std::byte> workspace_;
  SegmentedSums<JoinedTerms> sums_;
};

TALLY_VARIANT(AnyWidth<SortScan>, .summary = "A sort-merge join with the table, then segmented sums",
              .sums = Summing::float64, .reproducible = true);

}  // namespace
}  // namespace tally::portfolio_value
