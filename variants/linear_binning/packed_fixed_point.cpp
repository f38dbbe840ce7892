// Privatization in fixed point, with SWAR: a bin's count and its sum of fractions share a 64-bit word, so a
// sample costs one integer addition instead of two to doubles. SIMD code splits a batch of samples into bins
// and fractions, which leaves only that addition to the scalar loop. Each thread has its own table.

#include <omp.h>

#include <array>
#include <atomic>

#include "variants/linear_binning/detail/fixed_point.hpp"
#include "variants/linear_binning/detail/packed_table.hpp"
#include "variants/linear_binning/detail/private_tables.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/linear_binning/packed_fixed_point.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::linear_binning::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// At most 128, so that a batch's fractions add up within 31 bits.
constexpr u64 batch = 128;
constexpr u64 line_samples = 16;
// Far enough to cover a trip to memory, near enough to stay in L1 beside the table.
constexpr u64 prefetch_samples = 512;
// Above this many bins the table is much larger than L1, so a batch's words are prefetched.
constexpr u32 bins_in_l1 = 16384;

struct alignas(64) SplitBatch {
  std::array<std::int32_t, batch> places;
  std::array<std::int32_t, batch> fractions;
};

// Returns whether the whole batch is in one bin.
HWY_INLINE bool split_batch(const float* samples, const Setup setup, SplitBatch& split) {
  const hn::CappedTag<float, line_samples> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const auto top = hn::Set(floats, setup.top());
  const auto rejected = hn::Set(floats, static_cast<float>(setup.bins));
  auto bits_in_any = hn::Zero(ints);
  auto bits_in_all = hn::Set(ints, -1);
  for (u64 i = 0; i < batch; i += hn::Lanes(floats)) {
    const auto loaded = hn::LoadU(floats, samples + i);
    const auto x =
        hn::IfThenElse(hn::And(hn::Ge(loaded, hn::Zero(floats)), hn::Le(loaded, top)), loaded, rejected);
    const auto bins = hn::ConvertTo(ints, x);
    const auto fractions = hn::Sub(x, hn::ConvertTo(floats, bins));
    const auto lines = hn::Add(hn::ShiftRight<near_padding>(bins), hn::ShiftRight<far_padding>(bins));
    hn::Store(hn::Add(bins, hn::ShiftLeft<padding_bits>(lines)), ints, &split.places[i]);
    hn::Store(hn::NearestInt(hn::Mul(fractions, hn::Set(floats, fixed_one))), ints, &split.fractions[i]);
    bits_in_any = hn::Or(bits_in_any, bins);
    bits_in_all = hn::And(bits_in_all, bins);
  }
  const auto first = hn::Set(ints, hn::GetLane(bits_in_any));
  return hn::AllTrue(ints, hn::And(hn::Eq(bits_in_any, first), hn::Eq(bits_in_all, first)));
}

// Places are loaded ahead of the additions, for the reason given in plain_loop.hpp.
HWY_INLINE void add_line(const PackedTable table, const SplitBatch& split, u64 first) {
#pragma GCC unroll 2
  for (u64 start = first; start < first + line_samples; start += 8) {
    std::array<u32, 8> places{};
#pragma GCC unroll 8
    for (u64 i = 0; i < places.size(); ++i) places[i] = split.places[start + i];
    std::atomic_signal_fence(std::memory_order_seq_cst);
#pragma GCC unroll 8
    for (u64 i = 0; i < places.size(); ++i)
      table.add(places[i], one_sample | static_cast<u32>(split.fractions[start + i]));
  }
}

void add_samples(Span<const float> samples, const Setup setup, const PackedTable table) {
  SplitBatch split;
  u64 done = 0;
  for (; done + batch <= samples.size(); done += batch) {
    const float* const ahead = samples.data() + done + prefetch_samples;
    if (split_batch(samples.data() + done, setup, split)) {
      // Additions to one word would wait for each other, so add the batch up first.
      u32 sum = 0;
      for (const u32 fraction : split.fractions) sum += fraction;
      table.add(split.places[0], batch * one_sample | sum);
      for (u64 i = 0; i < batch; i += line_samples) __builtin_prefetch(ahead + i);
      continue;
    }
    if (setup.bins > bins_in_l1) {
      for (const u32 place : split.places) __builtin_prefetch(&table.words[place], 1);
    }
    for (u64 i = 0; i < batch; i += line_samples) {
      __builtin_prefetch(ahead + i);
      add_line(table, split, i);
    }
  }
  if (done == samples.size()) return;
  std::array<float, batch> last{};
  std::copy(samples.begin() + done, samples.end(), last.begin());
  split_batch(last.data(), setup, split);
  for (u64 i = 0; i < samples.size() - done; ++i) {
    table.add(split.places[i], one_sample | static_cast<u32>(split.fractions[i]));
  }
}

}  // namespace
}  // namespace tally::linear_binning::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::linear_binning {
namespace {

HWY_EXPORT(add_samples);

class PackedFixedPoint {
 public:
  PackedFixedPoint(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        tables_(place_of(setup.bins) + 1, capacity, resources),
        spills_(resources.buffer<Spill>(place_of(setup.bins) + 1)) {}

  void operator()(Input input, Output& output, Stream) const {
    const u64 count = input.samples.size();
    const int tables = tables_.tables_for(count);
    // Dynamic scheduling: several pieces per thread balance slow cores, and long pieces suit the prefetchers.
    const u64 piece = std::clamp<u64>(round_up(count / tables / 4, 1024), 1024, u64{1} << 18);
    // A short input cannot overflow a word, so the spills are neither cleared nor read.
    const Span<Spill> spills = count > count_of(~u64{0}) ? spills_.span() : Span<Spill>();
    const auto add = [&](Span<const float> samples, Span<u64> words) {
      HWY_DYNAMIC_DISPATCH(add_samples)(samples, setup_, {words.data(), spills.data()});
    };
    if (tables == 1) {  // OpenMP's barriers cost a system call even with nobody to wait for
      std::ranges::fill(tables_[0], 0);
      std::ranges::fill(spills, Spill{});
      add(input.samples, tables_[0]);
      for (u64 first = 0; first <= setup_.bins; first += merge_step) merge(first, 1, spills, output);
      return;
    }
    std::atomic<u64> taken = 0;
#pragma omp parallel num_threads(tables_.threads_for(count))
    {
      const int threads = std::min(omp_get_num_threads(), tables);
      if (!spills.empty()) {
#pragma omp for
        for (Spill& spill : spills) spill = {};
      }
      if (const int me = omp_get_thread_num(); me < threads) {
        std::ranges::fill(tables_[me], 0);
        for (u64 first = taken.fetch_add(piece); first < count; first = taken.fetch_add(piece)) {
          add(input.samples.slice(first, first + piece), tables_[me]);
        }
      }
#pragma omp barrier
#pragma omp for nowait
      for (u64 first = 0; first <= setup_.bins; first += merge_step) merge(first, threads, spills, output);
    }
  }

 private:
  // Adds up the tables for `merge_step` entries from `first` on, and writes their part of the output.
  void merge(u64 first, int threads, Span<const Spill> spills, Output& output) const {
    // Entry 0 is the bin below the first, whose fractions a weight needs.
    std::array<u64, merge_step + 1> counts{};
    std::array<u64, merge_step + 1> fractions{};
    const auto gather = [&](u64 entry, u64 place, u64 count) {
      for (u64 i = 0; i < count && !spills.empty(); ++i) {
        counts[entry + i] = spills[place + i].count;
        fractions[entry + i] = spills[place + i].fractions;
      }
      for (int thread = 0; thread < threads; ++thread) {
        const Span<u64> words = tables_[thread];
        for (u64 i = 0; i < count; ++i) {
          counts[entry + i] += count_of(words[place + i]);
          fractions[entry + i] += fractions_of(words[place + i]);
        }
      }
    };
    static_assert((1 << near_padding) % merge_step == 0, "no padding may lie inside a step");
    if (first != 0) gather(0, place_of(first - 1), 1);
    gather(1, place_of(first), std::min<u64>(merge_step, setup_.bins + 1 - first));
    const Span<double> bins = output.bins.span().slice(first, first + merge_step);
    for (u64 i = 0; i < bins.size(); ++i)
      bins[i] = from_fixed(fixed_weight(counts[i + 1], fractions[i + 1], fractions[i]));
    if (bins.size() < merge_step) output.rejected[0] = counts[bins.size() + 1];
  }

  Setup setup_;
  PrivateTables<u64> tables_;
  Buffer<Spill> spills_;
};

TALLY_VARIANT(PackedFixedPoint,
              .summary = "SIMD splits the samples; one packed integer addition each; OpenMP",
              .role = Role::champion, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::linear_binning
#endif
