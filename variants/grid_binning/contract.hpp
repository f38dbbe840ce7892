// Grid binning: a weighted point is shared among the 2, 4 or 8 grid points around it, by linear binning along
// each axis (cloud-in-cell). README.md has the contract.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "harness/api/contract.hpp"

namespace tally::grid_binning {

inline constexpr u32 most_dims = 3;
inline constexpr u64 most_cells = u64{1} << 30;

// Whether coordinates can be mapped onto this range with no overflow.
inline bool can_map(double low, double high) {
  return low >= -1e290 && high <= 1e290 && (low == high || high - low >= 1e-290);
}

// A coordinate x in [low, last] lies at min((x - low) * scale, top), in steps from the first grid point. On a
// periodic grid, any other finite x takes x - low modulo `width`.
struct Axis {
  double low = 0;
  double last = 0;
  double width = 0;
  double scale = 0;
  double top = 0;
};

struct Setup {
  u32 bits = 32;  // of every number in the input: 32 or 64
  bool periodic = false;
  u32 dims = 0;
  u32 shape[most_dims] = {1, 1, 1};
  Axis axes[most_dims] = {};

  // `size` is at least 2. `high` is the last grid point, or on a periodic grid the first one again.
  void add_axis(u32 size, double low, double high) {
    const double steps = periodic ? size : size - 1;
    const double width = high - low;
    double scale = width == 0 ? 0 : steps / width;
    if (width != 0 && width * scale < steps)
      scale = std::nextafter(scale, HUGE_VAL);  // so `high` reaches the top
    shape[dims] = size;
    axes[dims++] = periodic ? Axis{low, std::nextafter(high, low), width, scale, std::nextafter(steps, 0)}
                            : Axis{low, high, width, scale, steps};
  }

  double high(u32 axis) const;
  TALLY_HOST_DEVICE u64 cells() const { return u64{shape[0]} * shape[1] * shape[2]; }
};

// Number `offset` of each row of one of the input's arrays.
struct Column {
  u32 array = 0;
  u32 offset = 0;
};

// The columns lie in up to four arrays, each with one row per point. So an (n, d) array serves d columns.
struct Input {
  template <class T>
  using Arrays = std::array<Span<const T>, most_dims + 1>;

  u64 points = 0;
  Arrays<float> floats = {};  // one of these two is empty, by Setup::bits
  Arrays<double> doubles = {};
  std::array<u32, most_dims + 1> strides = {1, 1, 1, 1};  // of each array: the numbers in a row
  std::array<Column, most_dims> coordinates = {{{0}, {1}, {2}}};
  Column weights = {most_dims};
  bool weighted = false;  // otherwise every weight is 1

  template <class T>
  const Arrays<T>& arrays() const {
    return std::get<const Arrays<T>&>(std::tie(floats, doubles));
  }
  template <class T>
  Arrays<T>& arrays() {
    return std::get<Arrays<T>&>(std::tie(floats, doubles));
  }
  // From a column's first number to the end of its array.
  template <class T>
  Span<const T> from(Column column) const {
    return arrays<T>()[column.array].slice(column.offset, ~u64{0});
  }
};

struct Output {
  Buffer<double> bins;   // the last axis runs fastest
  Buffer<u64> rejected;  // one count
};

struct Result {
  std::vector<double> bins;
  u64 rejected = 0;
  std::vector<double>
      near;  // in a reference: the sum of |weight| over the points under a step from each cell
};

struct Contract {
  static constexpr const char* name = "grid_binning";
  using Setup = grid_binning::Setup;
  using Input = grid_binning::Input;
  using Output = grid_binning::Output;
  using Result = grid_binning::Result;

  static auto columns(Input& input) {
    auto& [f0, f1, f2, f3] = input.floats;
    auto& [d0, d1, d2, d3] = input.doubles;
    return std::tie(f0, f1, f2, f3, d0, d1, d2, d3);
  }
  static auto buffers(Output& output) { return std::tie(output.bins, output.rejected); }
  static FieldList setup_fields(const Setup& setup);
  static FieldList input_fields(const Input& input);
  static FieldList output_fields(Output& output) {
    return {field("bins", output.bins), field("rejected", output.rejected)};
  }
  static Output make_output(const Setup& setup, u64 /*capacity*/, Resources& resources) {
    return {resources.buffer<double>(setup.cells()), resources.buffer<u64>(1)};
  }

  // Points are independent, so an input can be cut anywhere and the results added.
  static u64 items(const Input& input) { return input.points; }
  static Input slice(Input input, u64 first, u64 last);
  static Cut cut(const Setup&, const Input& window, bool /*last*/) { return {window.points, window.points}; }
  static Result collect(const Setup&, const Output& host);
  static void store(const Result& result, Output& host);
  static bool merge(Result& whole, const Result& part, u64 base, Cut);

  static Result reference(const Setup& setup, const Input& host);
  static void alter(const Setup& setup, const Input& host, Result& want, Editor& editor);
  static Difference compare(const Result& got, const Result& want, double limit = 0);
  static double error_limit(Summing sums, const Setup& setup) {
    return sums == Summing::float32 ? 1e-4 : setup.bits == 32 ? 1e-6 : 1e-9;
  }
};

}  // namespace tally::grid_binning
