// Inputs for timing, in the unit box. They differ in how many points share a cell, and in their order.

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "datasets/generators/random.hpp"
#include "datasets/real_data.hpp"
#include "variants/grid_binning/problem/catalogue.hpp"

namespace tally::grid_binning {
namespace {

using datasets::Random;

Setup setup_from(const Params& params) {
  const i64 dims = number_param(params, "dims");
  const i64 side = number_param(params, "side");
  if (std::pow(side, dims) > most_cells)
    throw InputError(fmt::format("side={} in {} dimensions is past the limit of 2^30 cells", side, dims));
  Setup setup{static_cast<u32>(number_param(params, "bits"))};
  while (setup.dims < dims) setup.add_axis(side, 0, 1);
  return setup;
}

// In [0, 1), with as many bits as NumPy and PyTorch give.
double uniform_weight(const Setup& setup, u64 i) {
  constexpr Random draws(most_dims);
  return setup.bits == 32 ? static_cast<double>(draws.below(1 << 24, i)) * 0x1p-24 : draws.unit(i);
}

double wide_weight(const Setup&, u64 i) {
  constexpr Random draws(most_dims);
  return ((draws.bits(i) & 1) == 0 ? 1e-15 : -1e-15) *
         datasets::portable_exp(30 * std::numbers::ln10 * draws.unit(i));
}

// `shape(setup, count)` gives the function from an index and an axis to a coordinate.
template <class Shape>
BasicDataset<Data> generated(const char* name, const char* summary, Shape shape,
                             double (*weight)(const Setup&, u64) = uniform_weight, bool repeated = false) {
  return {name, summary, [=](const Params& params, u64 bytes) {
            const Setup setup = setup_from(params);
            const u64 count = bytes / ((setup.dims + 1) * setup.bits / 8);
            Data data =
                generated_points(setup, count, [&, coordinate = shape(setup, count)](u64 i, u32 column) {
                  return column == most_dims ? weight(setup, i) : coordinate(i, column);
                });
            data.repeated = repeated;
            return data;
          }};
}

constexpr std::array<Random, most_dims> along = {Random(0), Random(1), Random(2)};

auto uniform(const Setup&, u64) {
  return [](u64 i, u32 axis) { return along[axis].unit(i); };
}
auto blob(const Setup&, u64) {
  return [](u64 i, u32 axis) { return 0.5 + 0.05 * along[axis].normal(i); };
}
auto clumps(const Setup&, u64) {
  std::vector<double> masses(4096);  // each with those before it
  for (u64 k = 0; k < masses.size(); ++k)
    masses[k] = (k == 0 ? 0 : masses[k - 1]) + 1.0 / static_cast<double>(k + 1);
  return [masses](u64 i, u32 axis) {
    const u64 clump = std::ranges::lower_bound(masses, Random(4).unit(i) * masses.back()) - masses.begin();
    const double x = Random(5 + axis).unit(clump) + 0.003 * along[axis].normal(i);
    return x - std::floor(x);
  };
}
auto sorted(const Setup& setup, u64 count) {
  const u64 steps = setup.shape[0] - 1;
  std::array<u64, most_dims> spans = {1, 1, 1};  // the cells in one step along each axis
  for (u32 axis = setup.dims - 1; axis-- > 0;) spans[axis] = spans[axis + 1] * steps;
  const double cells_per_point = static_cast<double>(spans[0] * steps) / static_cast<double>(count);
  return [=](u64 i, u32 axis) {
    const u64 step = static_cast<u64>(static_cast<double>(i) * cells_per_point) / spans[axis] % steps;
    return (static_cast<double>(step) + along[axis].unit(i)) / static_cast<double>(steps);
  };
}
auto constant(const Setup&, u64) {
  return [](u64, u32) { return std::numbers::inv_pi; };
}
auto real(const Setup&, u64) {
  const char* const name = "cities.txt.gz";
  std::istringstream text{std::string(datasets::read_real_data(name).text())};
  std::vector<std::array<double, most_dims>> places;
  for (double longitude = 0, latitude = 0, metres = 0; text >> longitude >> latitude >> metres;)
    places.push_back({(longitude + 180) / 360, (latitude + 90) / 180, (metres + 500) / 6000});
  if (places.empty() || !text.eof())
    throw Unavailable(fmt::format("no data: {} is damaged; run `make datasets`", name));
  return [places](u64 i, u32 axis) { return places[i % places.size()][axis]; };
}

}  // namespace

std::vector<BasicDataset<Data>> all_datasets() {
  return {
      generated("uniform", "Evenly over the grid", uniform),
      generated("blob", "Normal about the middle, with a deviation of 5% of the side", blob),
      generated("clumps", "4,096 clumps with Zipf masses, each with a deviation of 0.3% of the side", clumps),
      generated("sorted", "Evenly over the grid, in the order of the cells", sorted),
      generated("constant", "Every point is in one place", constant),
      generated("wide", "Evenly over the grid, with weights of both signs over 30 decades", uniform,
                wide_weight),
      generated("real", "The longitude, latitude and elevation of the world's cities (GeoNames), repeated",
                real, uniform_weight, true)};
}

}  // namespace tally::grid_binning
