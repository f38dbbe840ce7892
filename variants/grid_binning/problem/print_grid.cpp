// Prints the answer of `tally solve` as a table, JSON or CSV, and writes it as a NumPy array.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "datasets/formats/raw_numbers.hpp"
#include "harness/api/replace_file.hpp"
#include "variants/grid_binning/problem/catalogue.hpp"
#include "variants/linear_binning/problem/range.hpp"

namespace tally::grid_binning {
namespace {

// One line for each cell, with its grid point's coordinates. A table leaves out the empty ones.
void print_cells(std::ostream& out, const Setup& setup, const Result& result, bool csv) {
  const auto entry = [&](const auto& value) {
    return csv ? fmt::format("{},", value) : fmt::format("{:>20.15}  ", value);
  };
  std::array<std::vector<std::string>, most_dims> positions;
  for (u32 a = 0; a < setup.dims; ++a) {
    out << entry(std::string{"xyz"[a]});
    const linear_binning::Range range{setup.axes[a].low, setup.high(a)};
    for (u32 i = 0; i < setup.shape[a]; ++i)
      positions[a].push_back(entry(range.position_of(i, {setup.shape[a] + (setup.periodic ? 1 : 0)})));
  }
  out << "weight\n";
  for (u64 cell = 0; cell < result.bins.size(); ++cell) {
    if (!csv && result.bins[cell] == 0) continue;
    for (u64 a = 0, step = setup.cells(); a < setup.dims; ++a) {
      step /= setup.shape[a];
      out << positions[a][cell / step % setup.shape[a]];
    }
    out << (csv ? fmt::format("{}\n", result.bins[cell]) : fmt::format("{:.9g}\n", result.bins[cell]));
  }
}

}  // namespace

void print_grid(std::ostream& out, const Data& data, const Result& result, const Params& params,
                Format format) {
  if (!std::ranges::all_of(result.bins, [](double bin) { return std::isfinite(bin); }))
    throw InputError("the weights in a cell add up to more than a double holds; scale them down");
  const Span<const u32> shape(data.setup.shape, data.setup.dims);
  std::vector<std::string> ranges(shape.size());
  for (u32 a = 0; a < shape.size(); ++a)
    ranges[a] = fmt::format("[{}, {}]", data.setup.axes[a].low, data.setup.high(a));
  const std::string* const path = text_param(params, "out");
  if (path != nullptr) {
    replace_file(*path, [&](std::ostream& file) {
      file << datasets::npy_header("<f8", fmt::format("{},", fmt::join(shape, ", ")));
      file.write(reinterpret_cast<const char*>(result.bins.data()),
                 static_cast<std::streamsize>(result.bins.size() * sizeof(double)));
    });
  }
  const std::string summary =
      fmt::format("{} points, {} rejected as gaps or as off the grid of {} over {}", data.input.points,
                  result.rejected, fmt::join(shape, " x "), fmt::join(ranges, " x "));
  if (format == Format::json) {
    out << fmt::format(R"({{"shape": [{}], "range": [{}], "bins": [)", fmt::join(shape, ", "),
                       fmt::join(ranges, ", "));
    for (u64 cell = 0; cell < result.bins.size(); ++cell)
      out << fmt::format("{}{}", cell == 0 ? "" : ", ", result.bins[cell]);
    out << fmt::format("], \"rejected\": {}}}\n", result.rejected);
  } else if (format == Format::csv || path == nullptr) {
    print_cells(out, data.setup, result, format == Format::csv);
  }
  if (format != Format::table) return note(summary);
  out << summary << (path == nullptr ? "; empty cells are left out" : "; wrote " + printable(*path)) << '\n';
}

}  // namespace tally::grid_binning
