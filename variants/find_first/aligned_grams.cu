// A q-gram filter on aligned loads. Each 16 bytes of text cost sixteen comparisons in registers with q-grams
// of the needle (detail/grams.hpp). Where one agrees, the whole warp compares the needle. Early exit: the
// flag is a bit of the work counter, so warps see it on their next atomicAdd and never poll.
//
// A warp that spends too long comparing records where it stopped, and a second kernel searches from there
// with Knuth-Morris-Pratt, so the time stays linear. On ordinary text that kernel returns at once.

#include "variants/find_first/detail/automaton.hpp"
#include "variants/find_first/detail/grams.hpp"
#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u32 block_threads = 1024;
constexpr u32 bytes_per_step = 4 * warp_lanes;
// A warp's budget for comparing grows by this much per row. At about this rate the fallback is as quick.
constexpr int steps_per_row = 8;
// A warp that runs out refills its budget from a shared pool. The pool is large enough for the clusters of
// candidates in ordinary text, and small enough that a text full of candidates soon empties it.
constexpr int steps_per_refill = 256;
constexpr u64 min_refills = 64;
constexpr u64 text_bytes_per_refill = u64{512} << 10;

// What all warps share, in global memory.
struct SearchState {
  u64* lowest;
  u64* fallback_start;  // the filter has not finished the rows from this position on
  u64* refills;         // taken from the pool so far
  u32* tickets;
};

// The row that detects a match starts less than this far after the match does.
__device__ u64 max_lag(Bytes needle) { return needle.size() + sizeof(u32); }

__global__ void clear(SearchState state, u64 lowest) {
  let_next_kernel_start();
  for (const u64 i : grid_stride(ByTicket::counter_words)) state.tickets[i] = 0;
  if (thread_index() != 0) return;
  *state.lowest = lowest;
  *state.fallback_start = not_found;
  *state.refills = 0;
}

// Ends a warp's reading at the first tile that can no longer change the answer.
struct EarlyExitSchedule : ByTicket {
  SearchState state;
  u64 lag;
  u32 tile_bytes;

  __device__ u32 next(u32 tile, u32 tiles) {
    tile = ByTicket::next(tile, tiles);
    if (!flagged()) return tile;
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
  i64 budget = 64 + 2 * static_cast<i64>(needle.size() / bytes_per_step);
  u64 limit = count_starts(text, needle);  // no start from here on can be the answer
  u64 fallback_start = not_found;

  // `passed` has a bit for each test that this lane's chunk passed.
  __device__ void verify(i64 position, u32 passed, const Grams& grams) {
    const auto row = static_cast<u64>(max(position - i64{chunk_bytes} * lane_index(), i64{0}));
    if (row >= fallback_start) return;
    while (true) {
      u64 mine = not_found;
      for (; passed != 0 && mine == not_found; passed &= passed - 1) {
        const u64 start = position + grams.starts[__ffs(static_cast<int>(passed)) - 1];  // wraps if negative
        if (start < limit && end_bytes_match(start)) mine = start;
      }
      u32 lanes = __ballot_sync(all_lanes, mine != not_found);
      if (lanes == 0) return;
      for (; lanes != 0; lanes &= lanes - 1) {
        const u64 start = __shfl_sync(all_lanes, mine, __ffs(static_cast<int>(lanes)) - 1);
        if (start >= limit) continue;
        if (budget < 0 && !refill_budget()) {
          fallback_start = row;
          return report(state.fallback_start, row);
        }
        if (!matches(start)) continue;
        limit = start;
        report(state.lowest, start);
      }
    }
  }

  // Single lanes call this one. It rejects most candidates in a run that is slightly shorter than the needle.
  __device__ bool end_bytes_match(u64 start) const {
    const u64 last = needle.size() - 1;
    return ((__ldg(&text[start]) ^ __ldg(&needle[0])) |
            (__ldg(&text[start + last]) ^ __ldg(&needle[last]))) == 0;
  }

  __device__ bool refill_budget() {
    wait_for_previous_kernel();  // which initializes the state
    const u64 refills = min_refills + text.size() / text_bytes_per_refill;
    const bool granted =
        lane_index() == 0 && load_fresh(state.refills) < refills && atomic_add(state.refills, 1) < refills;
    budget += steps_per_refill;
    return __any_sync(all_lanes, granted) != 0;
  }

  __device__ bool matches(u64 start) {
    const u8* const window = text.data() + start;
    const auto length = static_cast<u32>(needle.size());
    for (u32 first = 0; first < length; first += bytes_per_step) {
      --budget;
      u32 differences = 0;
#pragma unroll
      for (u32 part = 0; part < bytes_per_step; part += warp_lanes) {
        const u32 i = first + part + lane_index();
        if (i < length) differences |= __ldg(window + i) ^ __ldg(&needle[i]);
      }
      if (__any_sync(all_lanes, differences != 0) != 0) return false;
    }
    return true;
  }

  __device__ void report(u64* lowest, u64 value) const {
    wait_for_previous_kernel();  // which initializes the state
    bool first = false;
    if (lane_index() == 0 && value < load_fresh(lowest)) first = atomic_min(lowest, value) == not_found;
    if (__any_sync(all_lanes, first) != 0) ByTicket::raise_flag(state.tickets);
  }
};

template <u32 Width>
__global__ void __launch_bounds__(block_threads)
    filter(Bytes text, Bytes needle, const __grid_constant__ Grams grams, SearchState state) {
  using Tiles = std::conditional_t<Width == 1, Tiling<3>, Tiling<2, false>>;
  Verifier verifier{text, needle, state};
  const EarlyExitSchedule schedule{ByTicket(whole_grid(), state.tickets), state, max_lag(needle),
                                   Tiles::tile_bytes};
  read_text<Tiles>(
      text, {}, schedule, [] {},
      [&](const Chunk& chunk) {
        verifier.budget += steps_per_row;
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

// Each thread searches a share of the starts. Shares overlap by a needle, so they are at least twice as long.
__global__ void __launch_bounds__(block_threads)
    search_with_kmp(Bytes text, Bytes needle, Automaton automaton, SearchState state) {
  wait_for_previous_kernel();
  const u64 fallback_start = *state.fallback_start;
  if (fallback_start == not_found) return;
  const u64 share = round_up(2 * needle.size(), row_bytes);
  const u64 starts = count_starts(text, needle);
  const u64 step = share * whole_grid().threads();
  const u64 begin = (fallback_start - min(fallback_start, max_lag(needle))) / row_bytes * row_bytes;
  for (u64 first = begin + thread_index() * share; first < min(starts, load_fresh(state.lowest));
       first += step) {
    const auto length = static_cast<u32>(needle.size());
    u32 matched = 0;
    u32 seen = 0;
    walk(text_for_starts(text, needle, first, first + share), [&](u32 byte) {
      if (matched == length) return;
      matched = automaton.advance(matched, byte);
      ++seen;
    });
    if (matched == length) atomic_min(state.lowest, first + seen - length);
  }
}

class AlignedGrams {
 public:
  AlignedGrams(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : grams_(setup.needle.empty() ? Grams{} : choose_grams(setup.needle)),
        filter_(grams_.width == 16  ? filter<16>
                : grams_.width == 8 ? filter<8>
                : grams_.width == 4 ? filter<4>
                                    : filter<1>),
        filtering_(Residency(filter_, block_threads, 0, resources.device()).one_each(resources.device())),
        kmp_(search_with_kmp, block_threads, 0, resources.device()),
        needle_(upload(setup.needle, resources)),
        state_words_(resources.buffer<u64>(2)),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {
    const std::vector<u32> entries = automaton_entries(setup.needle);
    entries_ = upload<u32>({entries.data(), entries.size()}, resources);
  }

  void operator()(Input input, Output& output, Stream stream) const {
    const Bytes text = input.text;
    const Bytes needle = needle_.span();
    const SearchState state{output.offset.data(), &state_words_[0], &state_words_[1], tickets_.data()};
    launch(clear, grid_over(ByTicket::counter_words / 4), stream, state, needle.empty() ? 0 : not_found);
    if (needle.empty() || text.size() < needle.size()) return;
    launch(filter_, filtering_.overlapped(grid_for_text(filtering_, text)), stream, text, needle, grams_,
           state);
    const Grid grid = kmp_.grid_for(text.size(), u64{kmp_.threads} * row_bytes);
    launch(search_with_kmp, kmp_.overlapped(grid), stream, text, needle, Automaton{entries_.span()}, state);
  }

 private:
  Grams grams_;
  decltype(&filter<1>) filter_;
  Residency filtering_;
  Residency kmp_;
  Buffer<u8> needle_;
  Buffer<u32> entries_;
  Buffer<u64> state_words_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(AlignedGrams,
              .summary = "Aligned words against the needle at every phase; stops early; linear fallback",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::find_first
