// The verify cases, which a variant must pass before it is timed. In the exact cases places are multiples of
// an eighth of a step and weights are small whole numbers, so nothing rounds and one lost update shows.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>

#include "datasets/generators/random.hpp"
#include "variants/grid_binning/problem/catalogue.hpp"

namespace tally::grid_binning {
namespace {

using Inputs = std::vector<Data>;
using Number = std::function<double(u64 i, u32 column)>;
using Shape = std::vector<u32>;
using datasets::Random;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double step = 0.5;

// Each axis starts elsewhere, so that mixing them up shows.
Setup grid_of(const Shape& shape, u32 bits, bool periodic) {
  Setup setup{bits, periodic};
  for (const u32 size : shape) {
    const double low = -2.0 * setup.dims - 1;
    setup.add_axis(size, low, low + step * (periodic ? size : size - 1));
  }
  return setup;
}

u64 draw(u64 count, u64 seed, u64 i, u32 column) { return Random(4 * seed + column).below(count, i); }

// Anywhere on the grid, or in its first `steps` steps.
Number eighths(const Setup& setup, u64 seed, u64 steps = most_cells) {
  return [=](u64 i, u32 column) {
    if (column == most_dims) return static_cast<double>(draw(9, seed, i, column)) - 3;
    const Axis& axis = setup.axes[column];
    const u64 places = 8 * std::min(steps, static_cast<u64>(axis.width / step)) + 1;
    return axis.low + static_cast<double>(draw(places, seed, i, column)) * step / 8;
  };
}

// Now and then one number of a point is not finite, or on or beyond an end. That is rare enough to reach
// unrolled loops, and not only their ends.
Number with_special_values(const Setup& setup, u64 period) {
  return [=, plain = eighths(setup, period)](u64 i, u32 column) {
    if (i % period != 1 || i / period % 4 != column) return plain(i, column);
    const Axis& axis = setup.axes[column % most_dims];
    const double high = setup.high(column % most_dims);
    const std::array special = {std::nan(""),
                                infinity,
                                -infinity,
                                -0.0,
                                axis.low,
                                high,
                                axis.low - step / 8,
                                high + step / 8,
                                high + axis.width,
                                axis.low - 3 * axis.width - step,
                                0x1p40};
    return special[i / period / 4 % (column == most_dims ? 4 : special.size())];
  };
}

// Weights of both signs and sizes 2^-bits to 2^bits. A quarter of the coordinates are on grid points, so that
// heavy points lie exactly one step from light cells.
Number with_wide_weights(const Setup& setup, int bits) {
  return [=, plain = with_special_values(setup, 31)](u64 i, u32 column) {
    const double number = plain(i, column);
    if (column < most_dims) return draw(4, 1, i, column) == 0 ? std::floor(number) : number;
    return std::ldexp(number + Random(2).unit(i),
                      static_cast<int>(draw(2 * static_cast<u64>(bits), 3, i, column)) - bits);
  };
}

// The same points in one array, with the columns in reverse order and a spare one of NaN.
template <class T>
Data as_rows(const Setup& setup, u64 count, const Number& number) {
  const u32 stride = setup.dims + 2;
  Data data{setup, {.points = count, .strides = {1, stride, 1, 1}, .weights = {1, 0}, .weighted = true}, {}};
  for (u32 a = 0; a < setup.dims; ++a) data.input.coordinates[a] = {1, setup.dims - a};
  data.input.arrays<T>()[1] = datasets::generate<T>(data.storage, count * stride, [&](u64 n) {
    const u32 offset = n % stride;
    return offset > setup.dims ? std::nan("")
                               : number(n / stride, offset == 0 ? most_dims : setup.dims - offset);
  });
  return data;
}

Data unweighted(Data data) {
  data.input.floats[most_dims] = {};
  data.input.doubles[most_dims] = {};
  data.input.weighted = false;
  return data;
}

Inputs layouts(const Setup& setup, u64 count) {
  const Number number = with_special_values(setup, count < 10'000 ? 5 : 97);
  return {generated_points(setup, count, number), generated_points(setup, 0, number),
          (setup.bits == 32 ? as_rows<float> : as_rows<double>)(setup, count, number),
          unweighted(generated_points(setup, count, eighths(setup, 2)))};
}

// Every short length, then each side of the lengths at which warps, blocks and batches fill.
Inputs lengths() {
  const Setup setup = grid_of({7, 5}, 32, false);
  Inputs inputs;
  for (u64 count = 1; count < 10; ++count)
    inputs.push_back(generated_points(setup, count, eighths(setup, count)));
  for (u64 full = 32; full <= 8192; full *= 4) {
    for (const u64 count : {full - 1, full + 1})
      inputs.push_back(generated_points(setup, count, eighths(setup, count)));
  }
  return inputs;
}

// Equal lengths at one address, which differ throughout and then in a single weight.
Inputs reuse() {
  const Setup setup = grid_of({9, 6, 11}, 32, true);
  constexpr u64 count = 5000;
  const Number second = eighths(setup, 2);
  const auto one_changed = [&](u64 i, u32 column) {
    return second(i, column) + (i == 999 && column == most_dims ? 1 : 0);
  };
  return {generated_points(setup, count, eighths(setup, 1)), generated_points(setup, count, second),
          generated_points(setup, count, one_changed)};
}

// Places and weights that need every bit, in ranges far from zero, where float32 arithmetic is too coarse.
Inputs fine(const Shape& shape, u32 bits, bool periodic, u64 count) {
  Setup setup{bits, periodic};
  for (const u32 size : shape) setup.add_axis(size, 1000.1, 1700.3 + setup.dims);
  return {generated_points(setup, count, [](u64 i, u32 column) {
    return column == most_dims ? Random(column).normal(i) : 990 + 720 * Random(column).unit(i);
  })};
}

// Wide weights, the most that one scale could hold, only the lightest and only the heaviest.
Inputs weights(const Setup& setup, u64 count) {
  const int most = setup.bits == 32 ? 100 : 990;
  const auto scaled = [&, plain = eighths(setup, 5)](int bits) {
    return generated_points(setup, count, [&](u64 i, u32 column) {
      return std::ldexp(plain(i, column), column == most_dims ? bits : 0);
    });
  };
  return {generated_points(setup, count, with_wide_weights(setup, most)),
          generated_points(setup, count, with_wide_weights(setup, setup.bits == 32 ? 8 : 28)), scaled(-most),
          scaled(most - 20)};
}

// Enough in one place to overflow 64 bits in fixed point, in either direction.
Inputs contention(const Setup& setup, u64 count) {
  const auto in_one_place = [&](double weight) {
    return generated_points(setup, count, [&](u64, u32 column) {
      return column == most_dims ? weight : setup.axes[column].low + step / 8;
    });
  };
  return {in_one_place(7), in_one_place(-7), in_one_place(infinity),
          generated_points(setup, count, eighths(setup, 3, 2))};
}

std::string name_of(const char* kind, const Setup& setup) {
  return fmt::format("{}/{}/f{}{}", kind, fmt::join(setup.shape, setup.shape + setup.dims, "x"), setup.bits,
                     setup.periodic ? "/periodic" : "");
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  std::vector<BasicCase<Data>> cases = {{"small/lengths", lengths, true}, {"small/reuse", reuse, true}};
  // In turn, so that each shape and each type meets both kinds of grid.
  const auto for_grids = [](const std::vector<Shape>& shapes, const auto& add) {
    bool periodic = false;
    for (const Shape& shape : shapes) {
      periodic = !periodic;
      add(shape, grid_of(shape, 32, periodic));
      add(shape, grid_of(shape, 64, !periodic));
    }
  };
  for_grids({{37}, {2, 2}, {5, 2, 12}}, [&](const Shape& shape, const Setup& setup) {
    cases.push_back({name_of("small/layouts", setup), [=] { return layouts(setup, 1001); }, true});
    cases.push_back(
        {name_of("small/fine", setup), [=] { return fine(shape, setup.bits, !setup.periodic, 2003); }});
  });
  for_grids({{3001}, {20, 19, 18}}, [&](const Shape&, const Setup& setup) {
    cases.push_back({.name = name_of("small/weights", setup),
                     .make = [=] { return weights(setup, 900); },
                     .past_float32 = true});
  });

  // Grids that need tiles, with enough points to be partitioned.
  constexpr u64 many = 140'003;
  for_grids({{100'003}, {300, 411}, {50, 37, 70}, {2, 9001, 3}}, [&](const Shape& shape, const Setup& setup) {
    cases.push_back({name_of("medium/layouts", setup), [=] { return layouts(setup, many); }, true});
    cases.push_back(
        {name_of("medium/fine", setup), [=] { return fine(shape, setup.bits, !setup.periodic, many); }});
  });
  for_grids({{101, 90}, {64, 64, 64}}, [&](const Shape&, const Setup& setup) {
    cases.push_back({.name = name_of("medium/weights", setup),
                     .make = [=] { return weights(setup, many); },
                     .past_float32 = true});
    cases.push_back({.name = name_of("medium/contention", setup),
                     .make = [=] { return contention(setup, many); },
                     .exact = true,
                     .past_float32 = true});
  });

  const auto large = [&](const char* kind, const Setup& setup, u64 count, const Number& number, bool exact) {
    cases.push_back({name_of(kind, setup), [=] { return Inputs{generated_points(setup, count, number)}; },
                     exact, true, true});
  };
  // Enough to overflow the sums of a single block.
  for_grids({{101, 90}, {64, 64, 64}}, [&](const Shape&, const Setup& setup) {
    cases.push_back(
        {name_of("large/contention", setup), [=] { return contention(setup, 6'000'001); }, true, true, true});
  });
  const Setup cube = grid_of({200, 200, 200}, 32, true);
  large("large/pieces", cube, 80'000'003, with_special_values(cube, 9973), true);
  large("large/wide_pieces", cube, 80'000'003, with_wide_weights(cube, 100), false);
  for (const Setup& setup : {grid_of({512, 512, 512}, 32, false), grid_of({1024, 1024, 1024}, 32, true),
                             grid_of({1 << 27}, 64, false)})
    large("large/cells", setup, 20'000'003, with_special_values(setup, 97), true);
  const Setup line = grid_of({5}, 32, false);
  large(
      "large/points", line, (u64{1} << 32) + 1003,
      [](u64, u32 column) { return column == most_dims ? 3 : 0.125; }, true);
  return cases;
}

}  // namespace tally::grid_binning
