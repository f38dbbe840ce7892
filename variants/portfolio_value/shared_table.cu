// Perfect hashing in shared memory, fused with a segmented reduction that needs no atomics. Each block copies
// a small table whole, and then only reading the positions takes time. For a larger table it copies only the
// pilots (the hash's displacements), so that a lookup costs one access to L2 or device memory.

#include <cstring>
#include <optional>

#include "variants/portfolio_value/detail/segmented_sums.cuh"

namespace tally::portfolio_value {
namespace {

// The whole block calls it, and synchronises afterwards.
__device__ void copy_pilots(const Pilot* from, u32 count, Pilot* to) {
  constexpr u32 per_vector = sizeof(uint4) / sizeof(Pilot);
  for (const u32 i : block_stride(count / per_vector))
    reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
  for (const u32 i : block_stride(count % per_vector)) to[count - 1 - i] = from[count - 1 - i];
}

TALLY_HOST_DEVICE u64 pilot_bytes(const PerfectHash& hash) {
  return round_up(hash.buckets * sizeof(Pilot), sizeof(uint4));
}

// Pilots, quotes and names are three arrays, since whole slots would waste space and cause bank conflicts.
// Spare room holds interleaved copies of the pilots, up to one per lane, which removes their conflicts too.
template <u32 Words>
struct SharedTable {
  PerfectTable<Words> source;  // it has names
  u32 copies;
  u32 quotes_start = copies * pilot_bytes(source.hash);
  u32 names_start = quotes_start + source.hash.slots * sizeof(Quote);

  static u64 bytes(const PerfectHash& hash, u32 copies) {
    return copies * pilot_bytes(hash) + hash.slots * (sizeof(Quote) + sizeof(Name<Words>));
  }
  __device__ Quote* quotes() const { return reinterpret_cast<Quote*>(shared_memory<u8>() + quotes_start); }
  __device__ Name<Words>* names() const {
    return reinterpret_cast<Name<Words>*>(shared_memory<u8>() + names_start);
  }

  // The copies are interleaved by pairs of pilots, which fill a bank.
  __device__ Pilot& pilot(u32 bucket, u32 copy) const {
    return (shared_memory<Pilot>() + u64{2} * copy)[bucket + (bucket & ~1U) * (copies - 1)];
  }

  __device__ Found find(const Name<Words>& name) const {
    const u64 hashed = name.hash(source.hash.seed);
    const u32 slot =
        source.hash.slot_of(hashed, pilot(source.hash.bucket_of(hashed), threadIdx.x & (copies - 1)));
    const bool found = names()[slot] == name;
    return {found ? quotes()[slot] : Quote{}, found};
  }
};

template <u32 Words>
struct SharedTableTerms : TableTerms<Words, SharedTable<Words>> {
  __device__ void prepare() const {
    const SharedTable<Words>& table = this->table;
    for (const u32 bucket : block_stride(table.source.hash.buckets)) {
      const Pilot pilot = table.source.pilots[bucket];
      for (u32 i = 0; i < table.copies; ++i)
        table.pilot(bucket, (i + bucket / 2) & (table.copies - 1)) = pilot;
    }
    for (const u32 i : block_stride(table.source.hash.slots)) {
      const PerfectSlot<Words> slot = table.source.slots[i];
      table.quotes()[i] = slot.quote;
      table.names()[i] = slot.name;
    }
    __syncthreads();
  }
};

// L1 serves one cache line per cycle, and a slot takes two 16-byte loads. So a pair of lanes loads the two
// halves of one lane's slot, then of the other's, and swaps. That touches each line once instead of twice.
template <u32 Words>
struct GlobalTableTerms {
  static constexpr bool in_pairs = sizeof(PerfectSlot<Words>) == 2 * sizeof(uint4);
  static constexpr u32 rows = rows_in_flight<Words>;

  PerfectTable<Words> table;
  bool share_pilots;

  __device__ void prepare() {
    if (!share_pilots) return;
    copy_pilots(table.pilots, table.hash.buckets, shared_memory<Pilot>());
    table.pilots = shared_memory<Pilot>();
    __syncthreads();
  }

  __device__ Position<Words> load(const Input& input, u64 i) const { return load_position<Words>(input, i); }

  struct Halves {
    uint4 of_even;  // this lane's half of the even lane's slot
    uint4 of_odd;
  };

  __device__ auto fetch(const Position<Words>& position) const {
    const u32 mine = table.slot_of(position.name);
    if constexpr (in_pairs) {
      const u32 theirs = __shfl_xor_sync(all_lanes, mine, 1);
      const u32 odd = lane_index() % 2;
      const auto half = [&](u32 slot) {
        return __ldg(reinterpret_cast<const uint4*>(&table.slots[slot]) + odd);
      };
      return Halves{half(odd != 0 ? theirs : mine), half(odd != 0 ? mine : theirs)};
    } else {
      return table.slots[mine];
    }
  }

  __device__ Total finish(const Position<Words>& position, const PerfectSlot<Words>& slot) const {
    return table.check(position.name, slot).times(position.weight);
  }

  __device__ Total finish(const Position<Words>& position, const Halves& fetched) const {
    const bool odd = lane_index() % 2 == 1;
    const auto swap = [](u32 word) { return __shfl_xor_sync(all_lanes, word, 1); };
    const uint4 given = odd ? fetched.of_even : fetched.of_odd;
    const uint4 taken = {swap(given.x), swap(given.y), swap(given.z), swap(given.w)};
    const uint4 halves[] = {odd ? taken : fetched.of_even, odd ? fetched.of_odd : taken};
    PerfectSlot<Words> slot = {};
    memcpy(&slot, halves, sizeof halves);
    return finish(position, slot);
  }
};

template <u32 Words>
class SharedTableSums {
 public:
  SharedTableSums(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : table_(upload_perfect_table<Words>(setup, resources)),
        multiprocessors_(resources.device().multiprocessors),
        // Larger pilots would leave L1 too small for the loads in flight.
        share_pilots_(pilot_bytes(table_.hash) <= resources.device().shared_bytes / 2),
        in_global_(resources, resources.tuning("block"), share_pilots_ ? pilot_bytes(table_.hash) : 0),
        in_small_blocks_(resources, 256, share_pilots_ ? pilot_bytes(table_.hash) : 0) {
    const auto bytes = [&](u32 copies) { return SharedTable<Words>::bytes(table_.hash, copies); };
    const u64 all = resources.device().shared_bytes;
    if (!table_.any || bytes(1) > all) return;
    // The copies leave a seventh for L1, which holds the loads in flight.
    const u64 room = all * 6 / 7 * resources.tuning("block") / longest_block;
    while (copies_ < warp_lanes && bytes(2 * copies_) <= room) copies_ *= 2;
    in_shared_.emplace(resources, resources.tuning("block"), bytes(copies_));
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    const Span<Total> totals = output.totals_for(input);
    // Copying to shared memory pays only when a block makes more lookups than the copy takes loads.
    const u64 lookups = input.positions() / multiprocessors_;
    if (in_shared_ && lookups >= 2 * u64{table_.hash.slots}) {
      (*in_shared_)(input, {{{table_.view(), copies_}}}, totals, stream);
    } else {
      // A short batch is quicker in small blocks, which reach more multiprocessors and start sooner.
      constexpr u64 short_lookups = 8192;
      constexpr u64 few_pilot_bytes = 8192;  // every block copies them
      const bool small = lookups < short_lookups && pilot_bytes(table_.hash) < few_pilot_bytes;
      (small ? in_small_blocks_ : in_global_)(
          input, {table_.view(), share_pilots_ && lookups >= pilot_bytes(table_.hash) / sizeof(uint4)},
          totals, stream);
    }
  }

 private:
  PerfectArrays<Words> table_;
  u32 multiprocessors_;
  bool share_pilots_;
  u32 copies_ = 1;
  SegmentedSums<GlobalTableTerms<Words>> in_global_;
  SegmentedSums<GlobalTableTerms<Words>> in_small_blocks_;
  std::optional<SegmentedSums<SharedTableTerms<Words>>> in_shared_;
};

TALLY_VARIANT(AnyWidth<SharedTableSums>,
              .summary = "A perfect hash in shared memory, fused with a segmented reduction",
              .sums = Summing::float64, .role = Role::champion, .reproducible = true,
              .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::portfolio_value
