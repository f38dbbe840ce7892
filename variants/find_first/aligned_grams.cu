// Each aligned 16 bytes of text get sixteen comparisons in registers, with grams of the needle (see
// grams.hpp). Where one agrees, the whole warp compares the needle there. A warp that finds a match
// raises a flag on the tickets that hand out the text, and the others stop once they are past it.
//
// A warp that spends too long comparing says where it gave up, and a second kernel searches from there on
// with the automaton, so time stays linear. Nearly always that kernel finds nothing to do.

#include "variants/find_first/detail/automaton.hpp"
#include "variants/find_first/detail/grams.hpp"
#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u32 block_threads = 1024;
constexpr u32 compared_a_step = 4 * warp_lanes;
// Steps of comparison that a row earns. At about this many, the automaton is as quick.
constexpr int steps_a_row = 8;
// A warp that meets a dense spot borrows steps from a pool. The pool is deep enough for the dense spots
// of ordinary text, and shallow enough that a text which is dense throughout soon empties it.
constexpr int steps_a_loan = 256;
constexpr u64 least_loans = 64;
constexpr u64 bytes_a_loan = u64{512} << 10;

// What the warps tell each other.
struct News {
  u64* lowest;
  u64* given_up;  // the filter has not finished the rows from this position on
  u64* loans;     // taken so far
  u32* tickets;
};

// A match shows in a row that starts less than this far after it.
__device__ u64 reach_of(Bytes needle) { return needle.size() + sizeof(u32); }

__global__ void clear(News news, u64 lowest) {
  let_next_kernel_start();
  for (const u64 i : grid_stride(ByTicket::counter_words)) news.tickets[i] = 0;
  if (thread_index() != 0) return;
  *news.lowest = lowest;
  *news.given_up = not_found;
  *news.loans = 0;
}

// Ends a warp's reading at the first tile that can no longer change the answer.
struct UntilNews : ByTicket {
  News news;
  u64 reach;
  u32 tile_bytes;

  __device__ u32 next(u32 tile, u32 tiles) {
    tile = ByTicket::next(tile, tiles);
    if (!flagged()) return tile;
    const u64 position = u64{tile} * tile_bytes;
    const bool past = position >= load_fresh(news.given_up) ||
                      (position >= reach && position - reach >= load_fresh(news.lowest));
    return __any_sync(all_lanes, past) != 0 ? tiles : tile;
  }
};

template <u32 Width>
__device__ bool passes(const Chunk& chunk, const Grams& grams, u32 test) {
  if constexpr (Width == 1) {
    const u32 word = test / 4;
    const u32 four = __funnelshift_rc(word == 0 ? chunk.before : chunk.words[word - 1], chunk.words[word],
                                      test % 4 * 8 + 8);
    return four * grams.keep == grams.prints[0];
  } else {
    return print_of(&chunk.words[test / Width * Width / 4], Width / 4) == grams.prints[test % Width];
  }
}

// A warp's comparisons. Its members are the same in all lanes, and the whole warp calls its functions.
struct Examiner {
  Bytes text;
  Bytes needle;
  News news;
  i64 credit = 64 + 2 * static_cast<i64>(needle.size() / compared_a_step);
  u64 limit = count_starts(text, needle);  // no start from here on can be the answer
  u64 given_up = not_found;

  // `passed` has a bit for each test that this lane's chunk passed.
  __device__ void examine(i64 position, u32 passed, const Grams& grams) {
    const auto row = static_cast<u64>(max(position - i64{chunk_bytes} * lane_index(), i64{0}));
    if (row >= given_up) return;
    while (true) {
      u64 mine = not_found;
      for (; passed != 0 && mine == not_found; passed &= passed - 1) {
        const u64 start =
            position + grams.starts[__ffs(static_cast<int>(passed)) - 1];  // huge before the text
        if (start < limit && ends_agree(start)) mine = start;
      }
      u32 lanes = __ballot_sync(all_lanes, mine != not_found);
      if (lanes == 0) return;
      for (; lanes != 0; lanes &= lanes - 1) {
        const u64 start = __shfl_sync(all_lanes, mine, __ffs(static_cast<int>(lanes)) - 1);
        if (start >= limit) continue;
        if (credit < 0 && !borrow()) {
          given_up = row;
          return report(news.given_up, row);
        }
        if (!matches(start)) continue;
        limit = start;
        report(news.lowest, start);
      }
    }
  }

  // Single lanes call this one. It spares the warp most of a run that is a little too short.
  __device__ bool ends_agree(u64 start) const {
    const u64 last = needle.size() - 1;
    return ((__ldg(&text[start]) ^ __ldg(&needle[0])) |
            (__ldg(&text[start + last]) ^ __ldg(&needle[last]))) == 0;
  }

  __device__ bool borrow() {
    wait_for_previous_kernel();  // which clears the news
    const u64 loans = least_loans + text.size() / bytes_a_loan;
    const bool granted =
        lane_index() == 0 && load_fresh(news.loans) < loans && atomic_add(news.loans, 1) < loans;
    credit += steps_a_loan;
    return __any_sync(all_lanes, granted) != 0;
  }

  __device__ bool matches(u64 start) {
    const u8* const window = text.data() + start;
    const auto length = static_cast<u32>(needle.size());
    for (u32 first = 0; first < length; first += compared_a_step) {
      --credit;
      u32 differences = 0;
#pragma unroll
      for (u32 part = 0; part < compared_a_step; part += warp_lanes) {
        const u32 i = first + part + lane_index();
        if (i < length) differences |= __ldg(window + i) ^ __ldg(&needle[i]);
      }
      if (__any_sync(all_lanes, differences != 0) != 0) return false;
    }
    return true;
  }

  __device__ void report(u64* lowest, u64 value) const {
    wait_for_previous_kernel();  // which clears the news
    bool first = false;
    if (lane_index() == 0 && value < load_fresh(lowest)) first = atomic_min(lowest, value) == not_found;
    if (__any_sync(all_lanes, first) != 0) ByTicket::raise_flag(news.tickets);
  }
};

template <u32 Width>
__global__ void __launch_bounds__(block_threads)
    filter(Bytes text, Bytes needle, const __grid_constant__ Grams grams, News news) {
  using Tiles = std::conditional_t<Width == 1, Tiling<3>, Tiling<2, false>>;
  Examiner examiner{text, needle, news};
  const UntilNews schedule{ByTicket(whole_grid(), news.tickets), news, reach_of(needle), Tiles::tile_bytes};
  read_text<Tiles>(
      text, {}, schedule, [] {},
      [&](const Chunk& chunk) {
        examiner.credit += steps_a_row;
        bool any = false;
#pragma unroll
        for (u32 test = 0; test < gram_tests; ++test) any |= passes<Width>(chunk, grams, test);
        if (__any_sync(all_lanes, any) == 0) return;
        u32 passed = 0;
#pragma unroll
        for (u32 test = 0; test < gram_tests; ++test)
          passed |= passes<Width>(chunk, grams, test) ? 1U << test : 0;
        examiner.examine(chunk.position, passed, grams);
      });
  wait_for_previous_kernel();  // so that the next one, which waits for this one, waits for that too
  let_next_kernel_start();
}

// A thread runs the automaton over a share of the starts, long enough to pay for its overlap with the next.
__global__ void __launch_bounds__(block_threads)
    fall_back(Bytes text, Bytes needle, Automaton automaton, News news) {
  wait_for_previous_kernel();
  const u64 given_up = *news.given_up;
  if (given_up == not_found) return;
  const u64 share = round_up(2 * needle.size(), row_bytes);
  const u64 starts = count_starts(text, needle);
  const u64 step = share * whole_grid().threads();
  const u64 begin = (given_up - min(given_up, reach_of(needle))) / row_bytes * row_bytes;
  for (u64 first = begin + thread_index() * share; first < min(starts, load_fresh(news.lowest));
       first += step) {
    const auto length = static_cast<u32>(needle.size());
    u32 matched = 0;
    u32 seen = 0;
    walk(text_for_starts(text, needle, first, first + share), [&](u32 byte) {
      if (matched == length) return;
      matched = automaton.advance(matched, byte);
      ++seen;
    });
    if (matched == length) atomic_min(news.lowest, first + seen - length);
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
        falling_back_(fall_back, block_threads, 0, resources.device()),
        needle_(upload(setup.needle, resources)),
        words_(resources.buffer<u64>(2)),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {
    const std::vector<u32> entries = automaton_entries(setup.needle);
    entries_ = upload<u32>({entries.data(), entries.size()}, resources);
  }

  void operator()(Input input, Output& output, Stream stream) const {
    const Bytes text = input.text;
    const Bytes needle = needle_.span();
    const News news{output.offset.data(), &words_[0], &words_[1], tickets_.data()};
    launch(clear, grid_over(ByTicket::counter_words / 4), stream, news, needle.empty() ? 0 : not_found);
    if (needle.empty() || text.size() < needle.size()) return;
    launch(filter_, filtering_.overlapped(grid_for_text(filtering_, text)), stream, text, needle, grams_,
           news);
    const Grid grid = falling_back_.grid_for(text.size(), u64{falling_back_.threads} * row_bytes);
    launch(fall_back, falling_back_.overlapped(grid), stream, text, needle, Automaton{entries_.span()}, news);
  }

 private:
  Grams grams_;
  decltype(&filter<1>) filter_;
  Residency filtering_;
  Residency falling_back_;
  Buffer<u8> needle_;
  Buffer<u32> entries_;
  Buffer<u64> words_;  // for the news
  Buffer<u32> tickets_;
};

TALLY_VARIANT(AlignedGrams,
              .summary = "Aligned words against the needle at every phase; stops early; linear fallback",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::find_first
