// One integer addition a sample. A bin's count and its sum of fixed-point fractions share a 64-bit
// word, so a sample touches one word and not two doubles. Vectors turn a batch of samples into bins
// and fractions, which leaves the scalar loop nothing but that addition. Each thread has a table.

#include <omp.h>

#include <array>

#include "variants/linear_binning/fixed_point.hpp"
#include "variants/linear_binning/packed_table.hpp"
#include "variants/linear_binning/private_tables.hpp"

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

struct alignas(64) Located {
  std::array<std::int32_t, batch> bins;
  std::array<std::int32_t, batch> fractions;
};

// Returns whether the whole batch is in one bin.
HWY_INLINE bool locate(const float* samples, const Setup setup, Located& located) {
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
    hn::Store(bins, ints, &located.bins[i]);
    hn::Store(hn::NearestInt(hn::Mul(fractions, hn::Set(floats, fixed_one))), ints, &located.fractions[i]);
    bits_in_any = hn::Or(bits_in_any, bins);
    bits_in_all = hn::And(bits_in_all, bins);
  }
  const auto first = hn::Set(ints, hn::GetLane(bits_in_any));
  return hn::AllTrue(ints, hn::And(hn::Eq(bits_in_any, first), hn::Eq(bits_in_all, first)));
}

HWY_INLINE void add_line(const PackedTable table, const Located& located, u64 first) {
#pragma GCC unroll 16
  for (u64 i = 0; i < line_samples; ++i) {
    table.add(located.bins[first + i], one_sample | static_cast<u32>(located.fractions[first + i]));
  }
}

void add_samples(Span<const float> samples, const Setup setup, const PackedTable table) {
  Located located;
  u64 done = 0;
  for (; done + batch <= samples.size(); done += batch) {
    const float* const ahead = samples.data() + done + prefetch_samples;
    if (locate(samples.data() + done, setup, located)) {
      // Additions to one word would wait for each other, so add the batch up first.
      u32 sum = 0;
      for (const u32 fraction : located.fractions) sum += fraction;
      table.add(located.bins[0], batch * one_sample | sum);
      for (u64 i = 0; i < batch; i += line_samples) __builtin_prefetch(ahead + i);
      continue;
    }
    for (u64 i = 0; i < batch; i += line_samples) {
      __builtin_prefetch(ahead + i);
      add_line(table, located, i);
    }
  }
  if (done == samples.size()) return;
  std::array<float, batch> last{};
  std::copy(samples.begin() + done, samples.end(), last.begin());
  locate(last.data(), setup, located);
  for (u64 i = 0; i < samples.size() - done; ++i) {
    table.add(located.bins[i], one_sample | static_cast<u32>(located.fractions[i]));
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
        tables_(setup.bins + 1, capacity, resources),
        spills_(resources.buffer<Totals>(setup.bins + 1)) {}

  void operator()(Input input, Output& output, Stream) const {
    const u64 count = input.samples.size();
    const int team = tables_.threads_for(count);
    // Threads take pieces as they come free. Several each even out slow cores, and long ones keep
    // the prefetchers running.
    const u64 piece = std::clamp<u64>(round_up(count / team / 4, 1024), 1024, u64{1} << 18);
#pragma omp parallel num_threads(team)
    {
      const Span<u64> words = tables_[omp_get_thread_num()];
      std::ranges::fill(words, 0);
#pragma omp for
      for (Totals& spill : spills_.span()) spill = {};
#pragma omp for schedule(dynamic)
      for (u64 first = 0; first < count; first += piece) {
        HWY_DYNAMIC_DISPATCH(add_samples)(input.samples.slice(first, first + piece), setup_,
                                          {words.data(), spills_.data()});
      }
#pragma omp for nowait
      for (u64 first = 0; first < words.size(); first += merge_step)
        merge(first, omp_get_num_threads(), output);
    }
  }

 private:
  // Adds up the tables for some entries from `first` on, and writes their part of the output.
  void merge(u64 first, int threads, Output& output) const {
    const u64 start = first == 0 ? 0 : first - 1;  // a weight needs the fractions of the bin below
    const u64 length = std::min(first + merge_step, spills_.size()) - start;
    std::array<Totals, merge_step + 1> totals;
    std::copy_n(&spills_[start], length, totals.begin());
    for (int thread = 0; thread < threads; ++thread) {
      const u64* const words = &tables_[thread][start];
      for (u64 i = 0; i < length; ++i) {
        totals[i].count += count_of(words[i]);
        totals[i].fractions += fractions_of(words[i]);
      }
    }
    for (u64 i = first - start; i < length; ++i) {
      if (start + i == setup_.bins) {
        output.rejected[0] = totals[i].count;
      } else {
        const u64 below = i == 0 ? 0 : totals[i - 1].fractions;
        output.bins[start + i] = from_fixed(fixed_weight(totals[i].count, totals[i].fractions, below));
      }
    }
  }

  Setup setup_;
  PrivateTables<u64> tables_;
  Buffer<Totals> spills_;
};

TALLY_VARIANT(PackedFixedPoint,
              .summary = "Highway vectors locate samples; one packed integer add each; OpenMP",
              .role = Role::champion, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::linear_binning
#endif
