// A q-gram filter on aligned loads. Each 16 bytes of text cost sixteen comparisons in registers with q-grams
// of the needle (detail/grams.hpp). Where one agrees, the whole warp compares the needle. Early exit: the
// flag is a bit of the work counter, so warps see it on their next atomicAdd and never poll.
//
// A warp that spends too long comparing records where it stopped, and a second kernel searches from there
// with a rolling hash, whose speed hardly depends on the text. On ordinary text that kernel returns at once.

#include "harness/api/cuda/read_tuning.cuh"
#include "variants/find_first/detail/grams.hpp"
#include "variants/find_first/detail/rolling_hash.cuh"

namespace tally::find_first {
namespace {
constexpr u32 block_threads = 1024;
// A short text is read to its end, since waiting for the flag would take longer. Small blocks spread it over
// more multiprocessors.
constexpr u32 short_block_threads = 256;
constexpr u64 short_rounds = 4;
// A warp's budget for comparing is in rows, and grows by one with each. A step of comparing waits for memory,
// and at one step in this many rows the fallback is as quick.
constexpr int rows_per_step = 2;
// The budget at the start, in steps. It covers the clusters of candidates in ordinary text.
constexpr int first_steps = 8;

// What all warps share, in global memory.
struct SearchState {
  u64* lowest;
  u64* fallback_start;  // the filter has not finished the rows from this position on
  u32* tickets;
};

// The row that detects a match starts less than this far after the match does.
__device__ u64 max_lag(Bytes needle) { return needle.size() + sizeof(u32); }

// The needle reaches the device as kernel parameters. Unlike a copy from the host, they never wait for the
// stream, and a CUDA graph keeps them.
struct NeedlePart {
  u8 bytes[1024];
};

__global__ void store(const __grid_constant__ NeedlePart part, Span<u8> to) {
  for (const u32 i : block_stride(to.size())) to[i] = part.bytes[i];
}

__global__ void clear(SearchState state, u64 lowest) {
  let_next_kernel_start();
  for (const u64 i : grid_stride(ByTicket::counter_words)) state.tickets[i] = 0;
  if (thread_index() != 0) return;
  *state.lowest = lowest;
  *state.fallback_start = not_found;
}

// A static schedule that ignores the flag.
struct ToTheEnd : InTurn {
  __device__ ToTheEnd(Readers among, const u32* /*counters*/) : InTurn{among} {}
  __device__ static bool flagged() { return false; }
};

// A static schedule that still sees ByTicket's flag, by loading a counter every few rounds.
class PollingInTurn : public InTurn {
 public:
  __device__ PollingInTurn(Readers among, const u32* counters)
      : InTurn{among},
        counter_(counters +
                 (threadIdx.x / warp_lanes + among.index) % warp_lanes * u64{ByTicket::counter_spacing}) {}

  __device__ void look_ahead(u32 tile, u32 tiles) {
    constexpr u32 rounds_per_poll = 4;
    if (tile >= tiles || round_++ % rounds_per_poll != 0) return;
    wait_for_previous_kernel();  // which zeroes the counters
    seen_ = *static_cast<const volatile u32*>(counter_);
  }
  __device__ bool flagged() const { return __any_sync(all_lanes, seen_ != 0) != 0; }

 private:
  const u32* counter_;
  u32 round_ = 0;
  u32 seen_ = 0;
};

// Ends a warp's reading at the first tile that can no longer change the answer.
template <class Schedule>
struct EarlyExitSchedule : Schedule {
  SearchState state;
  u64 lag;
  u32 tile_bytes;

  __device__ u32 next(u32 tile, u32 tiles) {
    tile = Schedule::next(tile, tiles);
    if (!Schedule::flagged()) return tile;
    const u64 position = u64{tile} * tile_bytes;
    const bool past = position >= load_fresh(state.fallback_start) ||
                      (position >= lag && position - lag >= load_fresh(state.lowest));
    return __any_sync(all_lanes, past) != 0 ? tiles : tile;
  }
};

template <u32 Width>
__device__ bool passes(const Chunk& chunk, const Grams& grams, u32 test) {
  if constexpr (Width == 1) {
    const u32 word = test / 4;
    const u32 four = __funnelshift_rc(word == 0 ? chunk.before : chunk.words[word - 1], chunk.words[word],
                                      test % 4 * 8 + 8);
    return four * grams.multiplier == grams.fingerprints[0];
  } else {
    return fingerprint_of(&chunk.words[test / Width * Width / 4], Width / 4) ==
           grams.fingerprints[test % Width];
  }
}

// Compares candidates in full. All lanes of a warp hold the same members, and call its functions together.
struct Verifier {
  Bytes text;
  Bytes needle;
  SearchState state;
  i64 budget = rows_per_step * (first_steps + static_cast<i64>(needle.size() / compared_per_step));
  u64 limit = count_starts(text, needle);  // no start from here on can be the answer
  u64 fallback_start = not_found;

  // `passed` has a bit for each test that this lane's chunk passed.
  __device__ void verify(i64 position, u32 passed, const Grams& grams) {
    const auto row = static_cast<u64>(max(position - i64{chunk_bytes} * lane_index(), i64{0}));
    if (row >= fallback_start) return;
    for (; __any_sync(all_lanes, passed != 0) != 0; passed &= passed - 1) {
      budget -= rows_per_step;
      // It wraps if it is negative.
      const u64 mine = passed == 0 ? not_found : position + grams.starts[__ffs(static_cast<int>(passed)) - 1];
      u32 lanes = __ballot_sync(all_lanes, mine < limit && end_bytes_match(mine));
      for (; lanes != 0 && budget >= 0; lanes &= lanes - 1) {
        const u64 start = __shfl_sync(all_lanes, mine, __ffs(static_cast<int>(lanes)) - 1);
        if (start >= limit || !warp_matches(text, needle, start, [&] { budget -= rows_per_step; })) continue;
        limit = start;
        report(state.lowest, start);
      }
      if (budget < 0) {
        fallback_start = row;
        return report(state.fallback_start, row);
      }
    }
  }

  // Single lanes call this one. It rejects most candidates in a run that is slightly shorter than the needle.
  __device__ bool end_bytes_match(u64 start) const {
    const u64 last = needle.size() - 1;
    return ((__ldg(&text[start]) ^ __ldg(&needle[0])) |
            (__ldg(&text[start + last]) ^ __ldg(&needle[last]))) == 0;
  }

  __device__ void report(u64* lowest, u64 value) const {
    wait_for_previous_kernel();  // which initializes the state
    bool first = false;
    if (lane_index() == 0 && value < load_fresh(lowest)) first = atomic_min(lowest, value) == not_found;
    if (__any_sync(all_lanes, first) != 0) ByTicket::raise_flag(state.tickets);
  }
};

template <u32 Width, class Schedule>
__global__ void __launch_bounds__(block_threads)
    filter(Bytes text, Bytes needle, const __grid_constant__ Grams grams, SearchState state) {
  constexpr bool three_rows =
      std::is_same_v<Schedule, PollingInTurn> || (std::is_same_v<Schedule, ByTicket> && Width == 1);
  using Tiles = Tiling<three_rows ? 3 : 2, Width == 1>;
  Verifier verifier{text, needle, state};
  const EarlyExitSchedule<Schedule> schedule{Schedule(whole_grid(), state.tickets), state, max_lag(needle),
                                             Tiles::tile_bytes};
  read_text<Tiles>(
      text, {}, schedule, [] {},
      [&](const Chunk& chunk) {
        ++verifier.budget;
        bool any = false;
#pragma unroll
        for (u32 test = 0; test < gram_tests; ++test) any |= passes<Width>(chunk, grams, test);
        if (__any_sync(all_lanes, any) == 0) return;
        u32 passed = 0;
#pragma unroll
        for (u32 test = 0; test < gram_tests; ++test)
          passed |= passes<Width>(chunk, grams, test) ? 1U << test : 0;
        verifier.verify(chunk.position, passed, grams);
      });
  wait_for_previous_kernel();  // the fallback waits only for this kernel, but needs the state too
  let_next_kernel_start();
}

__global__ void __launch_bounds__(block_threads)
    fall_back(Bytes text, Bytes needle, RollingHash hash, SearchState state) {
  wait_for_previous_kernel();
  const u64 start = *state.fallback_start;
  if (start != not_found) hash.search(text, needle, start - min(start, max_lag(needle)), state.lowest);
}

template <class Schedule>
auto filter_for(u32 width) {
  return width == 16  ? filter<16, Schedule>
         : width == 8 ? filter<8, Schedule>
         : width == 4 ? filter<4, Schedule>
                      : filter<1, Schedule>;
}

class AlignedGrams {
 public:
  AlignedGrams(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : grams_(setup.needle.empty() ? Grams{} : choose_grams(setup.needle)),
        filter_(reads_for_fast_memory(resources) ? filter_for<PollingInTurn>(grams_.width)
                                                 : filter_for<ByTicket>(grams_.width)),
        filtering_(tuned_residency(filter_, 0, resources)),
        short_filtering_(filter_for<ToTheEnd>(grams_.width), short_block_threads, 0, resources.device()),
        short_bytes_(resources.tuning("reading") == 0
                         ? short_rounds * short_filtering_.blocks * short_block_threads / warp_lanes *
                               Tiling<>::tile_bytes
                         : 0),
        falling_back_(fall_back, block_threads, 0, resources.device()),
        unsent_(setup.needle),
        needle_(resources.buffer<u8>(setup.needle.size())),
        hash_(setup.needle),
        fallback_start_(resources.buffer<u64>(1)),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) {
    send_needle(stream);
    const Bytes text = input.text;
    const Bytes needle = needle_.span();
    const SearchState state{output.offset.data(), fallback_start_.data(), tickets_.data()};
    launch(clear, grid_over(ByTicket::counter_words / 4), stream, state, needle.empty() ? 0 : not_found);
    if (needle.empty() || text.size() < needle.size()) return;
    const bool is_short = text.size() <= short_bytes_;
    const Residency& filtering = is_short ? short_filtering_ : filtering_;
    launch(is_short ? filter_for<ToTheEnd>(grams_.width) : filter_,
           filtering.overlapped(grid_for_text(filtering, text)), stream, text, needle, grams_, state);
    launch(fall_back, falling_back_.overlapped(grid_for_text(falling_back_, text)), stream, text, needle,
           hash_, state);
  }

 private:
  // The first call does this, on its stream.
  void send_needle(Stream stream) {
    for (u64 first = 0; first < unsent_.size(); first += sizeof(NeedlePart)) {
      NeedlePart part{};
      std::ranges::copy(unsent_.slice(first, first + sizeof part), part.bytes);
      launch(store, {1, block_threads}, stream, part, needle_.span().slice(first, first + sizeof part));
    }
    unsent_ = {};
  }

  Grams grams_;
  decltype(&filter<1, ByTicket>) filter_;
  Residency filtering_;
  Residency short_filtering_;
  u64 short_bytes_;  // 0 if a reading was asked for
  Residency falling_back_;
  Bytes unsent_;
  Buffer<u8> needle_;
  RollingHash hash_;
  Buffer<u64> fallback_start_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(
    AlignedGrams,
    .summary = "Aligned words against the needle at every phase; stops early; rolling hash as fallback",
    .role = Role::champion, .reproducible = true, .tunables = read_tunables());

}  // namespace
}  // namespace tally::find_first
