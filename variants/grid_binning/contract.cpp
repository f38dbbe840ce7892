#include "variants/grid_binning/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "harness/api/parallel.hpp"

namespace tally::grid_binning {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr u64 cells_per_task = u64{1} << 20;

double number_in(const Input& host, Column column, u64 point) {
  const u64 at = point * host.strides[column.array] + column.offset;
  return host.doubles[column.array].empty() ? host.floats[column.array][at] : host.doubles[column.array][at];
}

double weight_of(const Input& host, u64 point) {
  return host.weighted ? number_in(host, host.weights, point) : 1;
}

// The cells that are less than a step from a point, and their shares of it; none if it is rejected. It has no
// code in common with any variant, so that a bug in a common helper cannot hide.
struct Neighbours {
  u32 count = 0;
  std::array<u64, 8> cells = {0};
  std::array<double, 8> shares = {1};

  Neighbours(const Setup& setup, const Input& host, u64 point) {
    if (!std::isfinite(weight_of(host, point))) return;
    u32 found = 1;
    for (u32 a = 0; a < setup.dims; ++a) {
      const Axis& axis = setup.axes[a];
      const double x = number_in(host, host.coordinates[a], point);
      double offset = x - axis.low;
      if (!(x >= axis.low && x <= axis.last)) {
        if (!setup.periodic || !std::isfinite(x)) return;
        offset = std::fmod(offset, axis.width);
        if (offset < 0) offset += axis.width;
      }
      const double place = std::min(offset * axis.scale, axis.top);
      const auto below = static_cast<u32>(place);
      const double distance = place - below;
      for (u32 n = 0; n < found; ++n) {
        cells[found + n] = cells[n] * setup.shape[a] + (below + 1 == setup.shape[a] ? 0 : below + 1);
        cells[n] = cells[n] * setup.shape[a] + below;
        shares[found + n] = shares[n] * distance;
        shares[n] *= 1 - distance;
      }
      if (distance > 0) found *= 2;
    }
    count = found;
  }
};

// `times` is 1 or -1. A point that is taken out stays in `near`, since its rounding error stays in the bins.
void add_point(Result& result, const Neighbours& near, double weight, int times) {
  if (near.count == 0) result.rejected += times;
  for (u32 n = 0; n < near.count; ++n) {
    result.bins[near.cells[n]] += times * weight * near.shares[n];
    result.near[near.cells[n]] += std::abs(weight);
  }
}

template <class T>
void repeat_row(const Input& host, u64 row, u64 first, u64 last, Editor& editor) {
  for (u32 n = 0; n <= most_dims; ++n) {
    const Span<const T> array = host.arrays<T>()[n];
    const u64 stride = host.strides[n];
    const Span<const T> run = array.slice(first * stride, last * stride);
    if (run.empty()) continue;
    std::vector<T> copies(run.size());
    for (u64 i = 0; i < run.size(); ++i) copies[i] = array[row * stride + i % stride];
    editor.write({reinterpret_cast<const std::byte*>(run.data()), run.size_bytes()}, copies.data());
  }
}

double error_in(const Result& got, const Result& want, u64 cell) {
  if (got.bins[cell] == want.bins[cell]) return 0;
  const double error = std::abs(got.bins[cell] - want.bins[cell]) / (want.near.empty() ? 0 : want.near[cell]);
  return std::isnan(error) ? infinity : error;
}

}  // namespace

double Setup::high(u32 axis) const {
  return periodic ? std::nextafter(axes[axis].last, infinity) : axes[axis].last;
}

FieldList Contract::setup_fields(const Setup& setup) {
  return {field("periodic", u64{setup.periodic}), field("shape", Span<const u32>(setup.shape, setup.dims)),
          field<double>("axes", Span<const Axis>(setup.axes, setup.dims))};
}

FieldList Contract::input_fields(const Input& input) {
  FieldList fields = {field("points", input.points), field("weighted", u64{input.weighted})};
  const auto add = [&](const std::string& name, Column column) {
    fields.push_back(input.doubles[column.array].empty() ? field(name.c_str(), input.from<float>(column))
                                                         : field(name.c_str(), input.from<double>(column)));
    fields.push_back(field((name + "_stride").c_str(), input.strides[column.array]));
  };
  for (u32 a = 0; a < most_dims; ++a) add({"xyz"[a]}, input.coordinates[a]);
  add("weights", input.weights);
  return fields;
}

Input Contract::slice(Input input, u64 first, u64 last) {
  last = std::min(last, input.points);
  first = std::min(first, last);
  input.points = last - first;
  for (u32 n = 0; n <= most_dims; ++n) {
    input.floats[n] = input.floats[n].slice(first * input.strides[n], last * input.strides[n]);
    input.doubles[n] = input.doubles[n].slice(first * input.strides[n], last * input.strides[n]);
  }
  return input;
}

Result Contract::collect(const Setup&, const Output& host) {
  return {{host.bins.span().begin(), host.bins.span().end()}, host.rejected[0], {}};
}

void Contract::store(const Result& result, Output& host) {
  std::ranges::copy(result.bins, host.bins.data());
  host.rejected[0] = result.rejected;
}

bool Contract::merge(Result& whole, const Result& part, u64 /*base*/, Cut) {
  std::ranges::transform(whole.bins, part.bins, whole.bins.begin(), std::plus{});
  if (part.near.empty()) whole.near = {};
  std::ranges::transform(whole.near, part.near, whole.near.begin(), std::plus{});
  whole.rejected += part.rejected;
  return false;
}

Result Contract::reference(const Setup& setup, const Input& host) {
  Result result{std::vector<double>(setup.cells()), 0, std::vector<double>(setup.cells())};
  for (u64 i = 0; i < host.points; ++i) add_point(result, {setup, host, i}, weight_of(host, i), 1);
  return result;
}

// Overwrites runs of points with copies of a heavy one, which keeps the range of the weights. A run is long
// enough to change that point's cells by more than any error limit allows.
void Contract::alter(const Setup& setup, const Input& host, Result& want, Editor& editor) {
  for (const u64 first : Editor::places(host.points)) {
    std::array<u64, 8> drawn{};
    std::ranges::generate(drawn, [&] { return Editor::random(host.points); });
    const u64 row = std::ranges::max(drawn, {}, [&](u64 i) { return std::abs(weight_of(host, i)); });
    const Neighbours near(setup, host, row);
    const double weight = weight_of(host, row);
    const double needed = 8 * error_limit(Summing::float32, setup) * want.near[near.cells[0] % setup.cells()];
    const double longest = static_cast<double>(host.points) / 256;
    const u64 last =
        std::min(host.points, first + 1 + static_cast<u64>(std::fmin(needed / std::abs(weight), longest)));
    for (u64 i = first; i < last; ++i) {
      add_point(want, {setup, host, i}, weight_of(host, i), -1);
      add_point(want, near, weight, 1);
    }
    repeat_row<float>(host, row, first, last, editor);
    repeat_row<double>(host, row, first, last, editor);
  }
}

Difference Contract::compare(const Result& got, const Result& want, double limit) {
  const u64 cells = want.bins.size();
  if (got.bins.size() != cells)
    return {infinity, fmt::format("there are {} cells, want {}", got.bins.size(), cells)};
  if (got.rejected != want.rejected)
    return {infinity, fmt::format("rejected is {}, want {}", got.rejected, want.rejected)};
  std::vector<double> errors(ceil_div(cells, cells_per_task));
  parallel_for(cells, cells_per_task, [&](u64 first, u64 last) {
    double worst = 0;
    for (u64 cell = first; cell < last; ++cell) worst = std::max(worst, error_in(got, want, cell));
    errors[first / cells_per_task] = worst;
  });
  const double worst = std::ranges::max(errors);
  if (worst <= limit) return {worst, "", true};
  u64 shown = 0;
  while (error_in(got, want, shown) <= limit) ++shown;
  // Rounding may lose a whole term of a float32 sum, but no more than that.
  return {worst, fmt::format("cell {} is {}, want {}", shown, got.bins[shown], want.bins[shown]), worst < 1};
}

}  // namespace tally::grid_binning
