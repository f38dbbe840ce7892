// Inputs for timing. They differ in how many samples share a bin, which sets the contention.

#include <cmath>
#include <numbers>

#include "datasets/generators/generate.hpp"
#include "datasets/generators/random.hpp"
#include "datasets/real_data.hpp"
#include "datasets/tables/sample_table.hpp"
#include "variants/linear_binning/problem/catalogue.hpp"
#include "variants/linear_binning/problem/range.hpp"

namespace tally::linear_binning {
namespace {

constexpr datasets::Random draws(1);

// `shape(top, count)` gives the function from an index to its sample.
template <class Shape>
BasicDataset<Data> generated(const char* name, const char* summary, Shape shape) {
  return {name, summary, [shape](const Params& params, u64 bytes) {
            Data data{setup_from(params), {}, {}};
            const u64 count = bytes / sizeof(float);
            data.input.samples =
                datasets::generate<float>(data.storage, count, shape(data.setup.top(), count));
            return data;
          }};
}

auto uniform(double top, u64) {
  return [top](u64 i) { return draws.unit(i) * top; };
}
auto narrow(double top, u64) {
  return [top](u64 i) { return top * (0.5 + 0.01 * draws.normal(i)); };
}
auto zipf(double top, u64) {
  return [width = datasets::portable_log(top + 1)](u64 i) {
    return datasets::portable_exp(draws.unit(i) * width) - 1;
  };
}
auto sorted(double top, u64 count) {
  return [top, count](u64 i) {
    return (static_cast<double>(i) + draws.unit(i)) / static_cast<double>(count) * top;
  };
}
auto constant(double top, u64) {
  return [value = std::fmod(100.2, top)](u64) { return value; };  // wraps onto a short grid
}
auto half_zeros(double top, u64) {
  return [top](u64 i) { return (draws.bits(i) & 1) == 0 ? 0 : draws.unit(i) * top; };
}
auto five_values(double top, u64) {
  return [top](u64 i) { return (static_cast<double>(draws.below(5, i)) + std::numbers::inv_pi) / 5 * top; };
}
auto levels(double top, u64) {
  return [top](u64 i) { return static_cast<double>(draws.below(126, i)) / 125 * top; };
}

Data real(const Params& params, u64 bytes) {
  const char* const name = "seattle_temperatures.txt";
  const std::vector<double> values = datasets::read_real_samples(datasets::read_real_data(name));
  if (values.empty()) throw Unavailable(std::string("no data: ") + name + " is empty; run `make datasets`");
  const auto onto_grid = Range::around(values).onto_grid(setup_from(params));
  const u64 count = bytes / sizeof(float);
  Data data{setup_from(params), {}, {}, count > values.size()};
  data.input.samples = datasets::generate<float>(data.storage, count,
                                                 [&](u64 i) { return onto_grid(values[i % values.size()]); });
  return data;
}

}  // namespace

std::vector<BasicDataset<Data>> all_datasets() {
  return {generated("uniform", "Evenly over the grid", uniform),
          generated("narrow", "Normal about the middle, with a deviation of 1% of the grid", narrow),
          generated("zipf", "Log-uniform, so that low bins are busy", zipf),
          generated("sorted", "Evenly over the grid, ascending", sorted),
          generated("constant", "Every sample is 100.2", constant),
          generated("half_zeros", "Evenly over the grid, with a random half set to 0", half_zeros),
          generated("five_values", "Five values, spread over the grid, in random order", five_values),
          generated("levels", "126 evenly spaced values, in random order, as whole numbers give", levels),
          {"real", "A year of hourly temperatures in Seattle (NOAA), stretched over the grid and repeated",
           real}};
}

}  // namespace tally::linear_binning
