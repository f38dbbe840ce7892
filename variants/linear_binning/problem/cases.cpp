// The verify cases, which a variant must pass before it is timed. In the exact cases every fraction is a
// multiple of 1/8 and no sum passes 2^21, so even float32 does not round and one lost update shows.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>

#include "datasets/generators/generate.hpp"
#include "datasets/generators/random.hpp"
#include "variants/linear_binning/problem/catalogue.hpp"

namespace tally::linear_binning {
namespace {

using Inputs = std::vector<Data>;
using datasets::Random;
using Limits = std::numeric_limits<float>;

template <class Sample>
Data samples(u32 bins, u64 count, Sample sample) {
  Data data{{bins}, {}, {}};
  data.input.samples = datasets::generate<float>(data.storage, count, sample);
  return data;
}

Data listed(u32 bins, const std::vector<float>& values) {
  return samples(bins, values.size(), [&](u64 i) { return values[i]; });
}

// A random multiple of 1/8 in [first, first + span].
double eighth(const Random& random, u64 i, u64 first, u64 span) {
  return static_cast<double>(first * 8 + random.below(span * 8 + 1, i)) / 8;
}

Data eighths(u32 bins, u64 count, u64 seed) {
  return samples(bins, count, [&, random = Random(seed)](u64 i) { return eighth(random, i, 0, bins - 1); });
}

std::vector<float> off_grid(u32 bins) {
  const float top = Setup{bins}.top();
  return {Limits::quiet_NaN(),
          -Limits::quiet_NaN(),
          Limits::infinity(),
          -Limits::infinity(),
          -Limits::denorm_min(),
          -0.5F,
          -1.0F,
          std::nextafter(top, Limits::infinity()),
          top + 0.5F,
          top + 1,
          3e9F,
          Limits::max(),
          Limits::lowest()};
}

// Special values at a low rate, so that they reach vectorized loops and not only the scalar ends.
Data with_special_values(u32 bins, u64 count, u64 period = 97) {
  std::vector<float> special = off_grid(bins);
  special.insert(special.end(), {-0.0F, 0.0F, Setup{bins}.top()});
  return samples(bins, count, [&, random = Random(bins)](u64 i) {
    return i % period == 5 ? special[i / period % special.size()] : eighth(random, i, 0, bins - 1);
  });
}

Inputs edges(u32 bins) {
  const float top = Setup{bins}.top();
  return {listed(bins, {0.25F}),         listed(bins, {top - 0.125F}), listed(bins, {}),
          listed(bins, {0, -0.0F, top}), listed(bins, off_grid(bins)), with_special_values(bins, 3001)};
}

// Fractions that need every bit.
Inputs fine_fractions() {
  constexpr u32 bins = 4001;
  const Random random(2);
  return {listed(bins, {1.0F / 3, std::nextafter(4000.0F, 0.0F), 100.2F}),
          listed(bins, {std::nextafter(1.0F, 0.0F), std::nextafter(2.0F, 3.0F)}),
          listed(bins, {Limits::denorm_min(), 0x1p-25F, 0x1.8p-24F}),
          samples(bins, 700, [&](u64 i) { return random.unit(i); }),
          samples(bins, 20'011, [&](u64 i) { return random.unit(i) * (bins - 1); })};
}

// Every short length, then each side of the lengths at which vectors, warps, tiles and blocks fill.
Inputs lengths() {
  Inputs inputs;
  for (u64 count = 0; count < 40; ++count) inputs.push_back(eighths(37, count, count));
  for (u64 full = 64; full <= 16384; full *= 2) {
    for (const u64 count : {full - 1, full, full + 1}) inputs.push_back(eighths(37, count, count));
  }
  return inputs;
}

// Equal lengths at one address, which differ throughout and then in a single sample.
Inputs reuse() {
  constexpr u32 bins = 1001;
  constexpr u64 count = 30'000;
  const Data one_changed = samples(bins, count, [random = Random(2)](u64 i) {
    return i == count / 3 ? 0.0625 : eighth(random, i, 0, bins - 1);
  });
  return {eighths(bins, count, 1), eighths(bins, count, 2), one_changed, eighths(bins, count, 1)};
}

Inputs contention(u64 count) {
  constexpr u32 bins = 257;
  const Random random(3);
  return {samples(bins, count, [](u64) { return 100.875; }),
          samples(bins, count, [](u64) { return bins - 1; }),
          samples(bins, count, [](u64) { return Limits::quiet_NaN(); }),
          samples(bins, count, [&](u64 i) { return eighth(random, i, 7, 2); }),
          samples(bins, count, [](u64 i) { return i % 1000 == 999 ? 8.125 : 200.625; }),
          samples(bins, count, [&](u64 i) {
            return std::floor(static_cast<double>(i * (bins - 1) * 8) / static_cast<double>(count)) / 8;
          })};
}

// Spread out, and then crowded on the first, middle and last bins.
Inputs grid_of(u32 bins, u64 count) {
  const Random random(bins);
  const std::array<u64, 3> busy = {0, bins / 2 - 1, bins - 2};
  return {with_special_values(bins, count),
          samples(bins, count, [&](u64 i) { return eighth(random, i, busy[i / 4096 % busy.size()], 1); })};
}

// A long grid's table may keep few bits of a bin's weight, or few of its fraction where floats have few. So
// crowd a few bins on each side of a power of two, and the top ones, with fractions that use every bit.
Inputs crowded_long_grid(u32 bins, u64 count) {
  const Random random(bins + 1);
  const auto near = [&](u64 i, double first, double span) { return first + random.unit(i) * span; };
  return {
      samples(bins, count, [&](u64 i) { return near(i, (4096 << i % 5) - 3, 8); }),
      samples(bins, count, [&](u64 i) { return near(i, bins - 5, 4); }),
      samples(bins, count, [&](u64 i) { return i % 3 == 0 ? bins - 1 : near(i, 40'000, 2); }),
      samples(bins, count, [&](u64 i) { return near(i, 32'760 + static_cast<double>(i / 1000 % 20), 1); })};
}

// Enough samples for a block to look for busy bins. They are a few or many of them, among others and rejects.
Inputs busy_bins(u32 bins) {
  const auto with_busy = [bins, random = Random(bins)](u64 busy) {
    return samples(bins, 80'000'003, [&](u64 i) -> double {
      const u64 pick = Random(busy).below(2 * busy + 2, i);
      if (pick == 2 * busy) return i % 5 == 0 ? Limits::quiet_NaN() : static_cast<float>(bins - 1);
      return pick > busy + busy / 2 ? eighth(random, i, 0, bins - 1)
                                    : eighth(random, i, pick % busy * (bins - 2) / busy, 1);
    });
  };
  return {with_busy(1), with_busy(5), with_busy(20)};
}

// More than 2^20 samples a thread in one bin, and enough to wrap a 32-bit sum of 24-bit fractions.
Inputs overflow() {
  constexpr u64 count = (u64{1} << 22) + 77;
  return {samples(9, count, [](u64) { return std::nextafter(1.0F, 0.0F); }),
          samples(9, count, [](u64 i) { return i % 50 == 0 ? 7.5F : std::nextafter(4.0F, 0.0F); })};
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  std::vector<BasicCase<Data>> cases;
  const auto exact = [&](std::string name, auto make) { cases.push_back({std::move(name), make, true}); };
  for (const u32 bins : {2, 5, 4001})
    exact(fmt::format("small/edges/{}", bins), [bins] { return edges(bins); });
  cases.push_back({"small/fine_fractions", fine_fractions});
  exact("small/lengths", lengths);
  exact("small/reuse", reuse);
  exact("small/contention", [] { return contention(5003); });
  // Grids just within and just past the shared memory of various cards, and some that need several windows.
  for (const u32 bins : {4096, 6145, 12'289, 27'000, 27'200, 29'054, 29'057, 65'537, 300'000, 1'048'577}) {
    exact(fmt::format("{}/bins/{}", bins < 100'000 ? "small" : "medium", bins),
          [bins] { return grid_of(bins, 20'003); });
  }
  exact("medium/contention", [] { return contention(500'003); });
  exact("medium/spread", [] { return Inputs{with_special_values(4001, 4'000'003)}; });
  exact("medium/spread_wide", [] { return Inputs{with_special_values(65'537, 1'000'003)}; });
  for (const u32 bins : {70'000, 70'001}) {
    cases.push_back({.name = fmt::format("medium/crowded/{}", bins),
                     .make = [bins] { return crowded_long_grid(bins, 1'000'003); },
                     .exact = true,
                     .past_float32 = true});
  }
  cases.push_back({.name = "medium/overflow", .make = overflow, .exact = true, .past_float32 = true});

  const auto large = [&](const std::string& name, bool past_float32, auto make) {
    cases.push_back({name, make, true, true, past_float32});
  };
  constexpr u64 huge = (u64{1} << 32) + (u64{1} << 20) + 3;
  large("large/most_bins", false, [] { return grid_of(most_bins, 50'003); });
  for (const u32 bins : {4001, 70'001, 250'000, 1'048'577})
    large(fmt::format("large/busy_bins/{}", bins), true, [bins] { return busy_bins(bins); });
  // Special values are rare here, or those on the grid's ends would take its end bins past 2^21.
  large("large/spread", false, [] { return Inputs{with_special_values(4001, huge, 9973)}; });
  large("large/one_bin", true, [] { return Inputs{samples(5, huge, [](u64) { return 2.125; })}; });
  large("large/rejected", false,
        [] { return Inputs{samples(5, huge, [](u64 i) { return i < 999 ? 0.5 : -1; })}; });
  return cases;
}

}  // namespace tally::linear_binning
