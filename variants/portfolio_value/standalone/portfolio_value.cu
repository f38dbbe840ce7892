// The value of many portfolios on a GPU: a hash join fused with a segmented reduction.
// A hash table with open addressing (linear probing) finds each position's price by its name. The slots hold
// only row numbers, so a few thousand names stay in the L1 cache. Every warp takes an equal share of the
// positions, so portfolios of any length balance. It sums one portfolio at a time with shuffles, and needs
// atomics only for those that cross the ends of its share.
//
// Run:    nvcc portfolio_value.cu && ./a.out      (define NO_MAIN to include it in your own program)
// Limits: up to 2^28 distinct names, each padded with zeros to `Words` 64-bit words; any number of positions.
//         Portfolios far shorter than a warp leave lanes idle. The last bits of a total can vary between
//         runs, since atomics add in no fixed order.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#define RETURN_IF_FAILED(call)                                  \
  if (const cudaError_t status = (call); status != cudaSuccess) \
  return std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)), status

namespace portfolios {

using u64 = unsigned long long;
constexpr unsigned block_threads = 256;
constexpr unsigned loads = 4;  // positions in flight per thread: more hide more latency, but take registers
constexpr unsigned no_row = ~0U;

struct alignas(16) Quote {
  double price, change;
};

// Sums of weight x price and of weight x change, and the number of positions whose name has no quote.
struct Total {
  double value, change;
  u64 missing;
};

// The pointers here and in Batch are to device memory, which the caller owns.
template <int Words>
struct Table {
  static_assert(Words <= 16, "row * Words must fit in 32 bits");

  const u64* names;  // `Words` for each row
  const Quote* quotes;
  unsigned rows;
  unsigned* slots;  // slot_count() of them, which build_table() fills

  // More slots make probes shorter, and fewer keep the table in the cache.
  __host__ __device__ unsigned slot_count() const { return 3 * rows + 1; }
  __device__ unsigned next_slot(unsigned slot) const { return slot + 1 == slot_count() ? 0 : slot + 1; }
  __device__ unsigned first_slot(const u64* name) const {
    u64 hash = 0;
    for (int w = 0; w < Words; ++w) {
      hash = (hash ^ name[w]) * 0x9E3779B97F4A7C15;
      hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
    }
    return __umulhi(hash >> 32, slot_count());  // scales to the table without dividing
  }

  __device__ unsigned find_row(const u64* name) const {
    for (unsigned slot = first_slot(name);; slot = next_slot(slot)) {
      const unsigned row = __ldg(&slots[slot]);
      if (row == no_row) return no_row;
      bool same = true;
      for (int w = 0; w < Words; ++w) same &= __ldg(&names[row * Words + w]) == name[w];
      if (same) return row;
    }
  }
};

// Portfolio p has the positions [offsets[p], offsets[p + 1]), as in a CSR matrix.
struct Batch {
  const u64* names;  // `Words` for each position
  const double* weights;
  u64 positions;
  const u64* offsets;  // portfolios + 1 of them
  u64 portfolios;
  u64 first_position = 0;  // the offset of weights[0], if the batch is a slice of a longer one
};

template <int Words>
__global__ void insert_rows(Table<Words> table) {
  const unsigned row = blockIdx.x * block_threads + threadIdx.x;
  if (row >= table.rows) return;
  unsigned slot = table.first_slot(&table.names[row * Words]);
  while (atomicCAS(&table.slots[slot], no_row, row) != no_row) slot = table.next_slot(slot);
}

__device__ inline void atomic_add(double* sum, double term) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(sum, term);
#else  // older targets have no atomicAdd for doubles
  for (u64 seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen =
        atomicCAS(reinterpret_cast<u64*>(sum), seen, __double_as_longlong(__longlong_as_double(seen) + term));
  }
#endif
}

template <int Words>
__global__ void sum_portfolios(Table<Words> table, Batch batch, u64 share, Total* totals) {
  // This warp's positions are [begin, end), numbered as the offsets number them.
  const unsigned lane = threadIdx.x % 32, warp = (blockIdx.x * block_threads + threadIdx.x) / 32;
  const u64 begin = batch.first_position + warp * share;
  const u64 end = min(begin + share, batch.first_position + batch.positions);
  if (begin >= end) return;

  u64 p = 0;  // a binary search for the first portfolio that ends after `begin`
  for (u64 high = batch.portfolios; p < high;) {
    const u64 middle = (p + high) / 2;
    if (batch.offsets[middle + 1] > begin) {
      high = middle;
    } else {
      p = middle + 1;
    }
  }

  for (; p < batch.portfolios && batch.offsets[p] < end; ++p) {
    const u64 from = batch.offsets[p], to = batch.offsets[p + 1];
    const u64 stop = min(to, end) - batch.first_position;
    Total sum = {};
    for (u64 i = max(from, begin) - batch.first_position + lane; i < stop; i += u64{32} * loads) {
      // Streaming loads (__ldcs) leave the cache first, so the positions do not evict the table.
      u64 names[loads][Words];
      double weights[loads];
      for (u64 j = 0; j < loads; ++j) {
        const u64 at = min(i + 32 * j, stop - 1);
        for (int w = 0; w < Words; ++w) names[j][w] = __ldcs(&batch.names[at * Words + w]);
        weights[j] = __ldcs(&batch.weights[at]);
      }
#pragma unroll
      for (u64 j = 0; j < loads && i + 32 * j < stop; ++j) {
        const unsigned row = table.find_row(names[j]);
        const Quote quote = row == no_row ? Quote{} : table.quotes[row];
        sum.value += weights[j] * quote.price;
        sum.change += weights[j] * quote.change;
        sum.missing += row == no_row;
      }
    }
    for (int distance = 16; distance > 0; distance /= 2) {
      sum.value += __shfl_xor_sync(~0U, sum.value, distance);
      sum.change += __shfl_xor_sync(~0U, sum.change, distance);
      sum.missing += __shfl_xor_sync(~0U, sum.missing, distance);
    }
    if (lane == 0 && from >= begin && to <= end) {
      totals[p] = sum;
    } else if (lane == 0) {
      atomic_add(&totals[p].value, sum.value);
      atomic_add(&totals[p].change, sum.change);
      atomicAdd(&totals[p].missing, sum.missing);
    }
  }
}

// Call it once for a list of names. Their quotes may change afterwards.
template <int Words>
cudaError_t build_table(Table<Words> table, cudaStream_t stream) {
  if (table.rows > 1 << 28) return cudaErrorInvalidValue;
  RETURN_IF_FAILED(cudaMemsetAsync(table.slots, 0xFF, table.slot_count() * sizeof(unsigned), stream));
  insert_rows<<<table.rows / block_threads + 1, block_threads, 0, stream>>>(table);
  return cudaGetLastError();
}

// Writes one Total per portfolio to `totals`, in device memory.
template <int Words>
cudaError_t portfolio_value(Table<Words> table, Batch batch, Total* totals, cudaStream_t stream) {
  if (batch.portfolios == 0) return cudaSuccess;
  const auto kernel = sum_portfolios<Words>;
  int device = 0, sms = 0, per_sm = 0;
  RETURN_IF_FAILED(cudaGetDevice(&device));
  RETURN_IF_FAILED(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  RETURN_IF_FAILED(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, block_threads, 0));
  const u64 blocks = std::min(static_cast<u64>(sms) * per_sm, batch.positions / block_threads + 1);
  const u64 share = batch.positions / (blocks * block_threads / 32) + 1;
  RETURN_IF_FAILED(cudaMemsetAsync(totals, 0, batch.portfolios * sizeof(Total), stream));
  kernel<<<blocks, block_threads, 0, stream>>>(table, batch, share, totals);
  return cudaGetLastError();
}

}  // namespace portfolios

#ifndef NO_MAIN
using namespace portfolios;

// Copies `host` to the next free bytes of one device allocation.
template <class T>
static cudaError_t upload(const std::vector<T>& host, char*& unused, const T*& device) {
  device = reinterpret_cast<T*>(unused);
  unused += host.size() * sizeof(T);
  return cudaMemcpy(const_cast<T*>(device), host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
}

int main() {
  // Stock s is named 7 s, and those from `rows` on have no quote. Eighths add up without rounding.
  constexpr unsigned rows = 4001, positions = 1'000'001;
  std::vector<u64> stocks, names, offsets;
  std::vector<Quote> quotes;
  std::vector<double> weights;
  std::vector<Total> want;
  for (unsigned s = 0; s < rows; ++s) stocks.push_back(u64{7} * s), quotes.push_back({s / 8.0, s % 9 - 4.0});
  for (u64 i = 0; i < positions; ++i) {
    if (i % 211 == 0 || i % 199 == 0) offsets.push_back(i), want.push_back({});
    const u64 s = i * i % 4099;
    names.push_back(7 * s), weights.push_back(i % 50 / 8.0);
    want.back().value += s < rows ? weights[i] * quotes[s].price : 0;
    want.back().change += s < rows ? weights[i] * quotes[s].change : 0;
    want.back().missing += s >= rows;
  }
  offsets.push_back(positions);

  Table<1> table{nullptr, nullptr, rows, nullptr};
  Batch batch{nullptr, nullptr, positions, nullptr, want.size()};
  std::vector<Total> got(want.size());
  char* inputs = nullptr;
  Total* totals = nullptr;
  RETURN_IF_FAILED(cudaMalloc(&inputs, 8 * (3 * rows + 2 * positions + offsets.size())));
  RETURN_IF_FAILED(cudaMalloc(&table.slots, table.slot_count() * sizeof(unsigned)));
  RETURN_IF_FAILED(cudaMalloc(&totals, got.size() * sizeof(Total)));
  char* unused = inputs;  // the odd lengths leave the later arrays aligned only to their elements
  RETURN_IF_FAILED(upload(quotes, unused, table.quotes));
  RETURN_IF_FAILED(upload(stocks, unused, table.names));
  RETURN_IF_FAILED(upload(names, unused, batch.names));
  RETURN_IF_FAILED(upload(weights, unused, batch.weights));
  RETURN_IF_FAILED(upload(offsets, unused, batch.offsets));
  RETURN_IF_FAILED(build_table(table, nullptr));
  RETURN_IF_FAILED(portfolio_value(table, batch, totals, nullptr));
  RETURN_IF_FAILED(cudaMemcpy(got.data(), totals, got.size() * sizeof(Total), cudaMemcpyDeviceToHost));
  const bool right = std::equal(got.begin(), got.end(), want.begin(), [](const Total& a, const Total& b) {
    return a.value == b.value && a.change == b.change && a.missing == b.missing;
  });
  std::printf("the first of %zu portfolios is worth %.2f: %s\n", got.size(), got[0].value,
              right ? "right" : "WRONG");
  for (void* memory : {(void*)inputs, (void*)table.slots, (void*)totals}) RETURN_IF_FAILED(cudaFree(memory));
  return right ? 0 : 1;
}
#endif
