#include "harness/measure/host_reads.hpp"

#include <array>
#include <numeric>

#include "harness/api/lines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/measure/host_reads.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A core gets more bandwidth from several interleaved streams, or from software prefetching.
u64 read_streams(Span<const u64> words, u64 streams, u64 prefetch_words, bool into_l1, bool staggered) {
  constexpr u64 line_words = 8;
  const hn::CappedTag<u64, line_words> tag;
  const u64 length =
      staggered ? stream_lines(words.size() / line_words, streams) * line_words : words.size() / streams;
  auto sum = hn::Zero(tag);
  for (u64 first = 0; first < length; first += line_words) {
    for (u64 word = first; word < words.size(); word += length) {
      const u64* const line = &words[word];
      if (into_l1) {
        __builtin_prefetch(line + prefetch_words, 0, 3);
      } else if (prefetch_words != 0) {
        __builtin_prefetch(line + prefetch_words, 0, 2);
      }
      for (u64 i = 0; i < line_words; i += hn::Lanes(tag)) sum = hn::Xor(sum, hn::Load(tag, line + i));
    }
  }
  // Not SumOfLanes: GCC adds AVX-512 lanes as signed numbers, which overflow.
  std::array<u64, line_words> lanes{};
  hn::StoreU(sum, tag, lanes.data());
  return std::accumulate(lanes.begin(), lanes.end(), u64{0});
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace tally::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally {
namespace {
HWY_EXPORT(read_streams);
HWY_EXPORT(target_name);
}  // namespace

void read_host_memory(Span<const std::byte> bytes, int loop, int threads) {
  struct Loop {
    u64 streams;
    u64 prefetch_words;
    bool into_l1 = false;
    bool staggered = false;
  };
  constexpr std::array<Loop, host_read_loops> loops = {
      {{1, 0}, {1, 512}, {4, 0}, {8, 128}, {8, 64, true}, {8, 128, false, true}, {8, 128, true, true}}};
  const Loop chosen = loops.at(loop);
  constexpr u64 piece = u64{1} << 17;
  const Span<const u64> words(reinterpret_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64));
  u64 sum = 0;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : sum)
  for (u64 first = 0; first < words.size(); first += piece) {
    sum += HWY_DYNAMIC_DISPATCH(read_streams)(words.slice(first, first + piece), chosen.streams,
                                              chosen.prefetch_words, chosen.into_l1, chosen.staggered);
  }
  asm volatile("" : : "r"(sum));  // keeps the compiler from dropping the reads
}

const char* best_vector_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace tally
#endif
