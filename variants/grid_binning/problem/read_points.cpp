// Reads a user's points from a table or a NumPy array, and lays the grid over them.

#include <charconv>
#include <filesystem>
#include <mutex>
#include <ranges>

#include "datasets/formats/compression.hpp"
#include "datasets/formats/raw_numbers.hpp"
#include "datasets/formats/strings.hpp"
#include "datasets/tables/sample_table.hpp"
#include "harness/api/host_memory.hpp"
#include "variants/grid_binning/problem/catalogue.hpp"
#include "variants/linear_binning/problem/range.hpp"

namespace tally::grid_binning {
namespace {

using datasets::reject;
using linear_binning::Range;
using Texts = std::vector<std::string>;

// Returns 0 for anything but a whole number, and one past any limit for a huge one.
u64 whole_number(std::string_view text) {
  u64 number = 2 * most_cells;
  std::from_chars(text.begin(), text.end(), number);
  return datasets::all_digits(text) ? number : 0;
}

template <class T>
std::vector<T> for_each_axis(std::vector<T> values, u32 dims, const char* option) {
  if (values.size() == 1) return std::vector(dims, values.front());
  if (values.size() != dims)
    reject("{} has {} values, and --column gives {} of the axes; give one for all, or one for each", option,
           values.size(), dims);
  return values;
}

// The grid that the options ask for, checked before the file is read.
struct GridOptions {
  bool periodic;
  std::vector<u64> shape;
  std::vector<std::optional<Range>> ranges;

  GridOptions(const Params& params, u32 dims) : periodic(params.contains("periodic")) {
    const std::string bins = params.contains("bins") ? *text_param(params, "bins") : "256";
    for (const auto part : std::views::split(bins, ','))
      shape.push_back(whole_number(datasets::trim({part.begin(), part.end()})));
    if (shape.empty() || std::ranges::min(shape) < 2)
      reject("--bins takes whole numbers from 2 up, as in 256 or 512,256, not {}", excerpt(bins));
    shape = for_each_axis(shape, dims, "--bins");
    double cells = 1;
    for (const u64 size : shape) cells *= static_cast<double>(size);
    if (cells > most_cells) {
      reject("--bins {} makes {:.3g} cells, which would take {:.3g} GiB as doubles; the limit is 2^30 cells",
             excerpt(bins), cells, cells * 0x1p-27);
    }
    // The output, the result, and at most this much of a champion's scratch.
    const u64 needed = static_cast<u64>(cells) * (8 + 8 + 20);
    if (needed > host::available_memory()) {
      reject("--bins {} needs {} of memory, and {} is available", excerpt(bins), format_bytes(needed),
             format_bytes(host::available_memory()));
    }

    std::ranges::transform(text_params(params, "range"), std::back_inserter(ranges), Range::parse);
    ranges = for_each_axis(ranges.empty() ? decltype(ranges)(1) : ranges, dims, "--range");
    if (periodic &&
        std::ranges::count(ranges, false, [](const auto& range) { return range.has_value(); }) != 0)
      reject("--periodic needs --range LO HI for every axis, since the points do not show the period");
  }
};

template <class T>
Range extremes(const Input& input, Column column) {
  std::vector<double> ends;
  std::mutex mutex;
  parallel_for(input.points, u64{1} << 16, [&](u64 first, u64 last) {
    std::vector<double> values(last - first);
    for (u64 i = first; i < last; ++i)
      values[i - first] = input.from<T>(column)[i * input.strides[column.array]];
    Range range = Range::none();
    range.extend({values.data(), values.size()});
    const std::scoped_lock lock(mutex);
    ends.insert(ends.end(), {range.low, range.high});
  });
  return Range::around(ends);
}

void lay_grid(const GridOptions& grid, Data& data) {
  data.setup.periodic = grid.periodic;
  for (u32 a = 0; a < grid.shape.size(); ++a) {
    const auto around = data.setup.bits == 32 ? extremes<float> : extremes<double>;
    const Range range = grid.ranges[a] ? *grid.ranges[a] : around(data.input, data.input.coordinates[a]);
    if (!can_map(range.low, range.high)) {
      reject(
          "the range {} to {} is past the limits, which are ends of 1e290 and a width of 1e-290; see --range",
          range.low, range.high);
    }
    data.setup.add_axis(grid.shape[a], range.low, range.high);
  }
}

Data read_table(const SharedReader& file, const Texts& coordinates, const std::string* weights,
                const Params& params) {
  if (coordinates.empty() && weights != nullptr)
    reject("--weight-column needs a --column for each coordinate");
  const u32 dims = std::max<u32>(1, coordinates.size());
  const GridOptions grid(params, dims);
  // The weights come first, since they are what a row of totals adds up.
  std::vector<datasets::SampleColumn> columns;
  if (weights != nullptr) columns.push_back({*weights, "weights", "--weight-column"});
  for (u32 a = 0; a < dims; ++a) columns.push_back({coordinates.empty() ? "" : coordinates[a], {"xyz"[a]}});
  std::vector<std::vector<double>> values = datasets::read_sample_columns(file, params, columns);
  Data data{{64}, {.points = values.front().size(), .weighted = weights != nullptr}, {}};
  for (u32 c = 0; c < columns.size(); ++c) {
    const std::vector<double> column = std::move(values[c]);
    data.input.doubles[weights == nullptr ? c
                       : c == 0           ? most_dims
                                          : c - 1] =
        datasets::generate<double>(data.storage, column.size(), [&](u64 i) { return column[i]; });
  }
  lay_grid(grid, data);
  return data;
}

// Float32 numbers are used where they lie, and all others become doubles. `picked` has the coordinates'
// columns, and then any weights'.
template <class T>
void load_array(datasets::RawNumbers& numbers, u64 width, const std::vector<u32>& picked, u32 dims,
                Data& data) {
  numbers.make_seekable();
  const Span<T> all = data.storage.allocate<T>(numbers.header_count.value_or(0));
  parallel_for(all.size(), u64{1} << 20, [&](u64 first, u64 last) {
    if constexpr (std::is_same_v<T, double>) {
      numbers.read(first, all.slice(first, last));
    } else {
      read_fully(*numbers.bytes, first * sizeof(T),
                 {reinterpret_cast<std::byte*>(&all[first]), (last - first) * sizeof(T)});
    }
  });
  Input& input = data.input;
  input.arrays<T>()[0] = all;
  if (!numbers.by_columns) input.strides[0] = width;
  for (u32 c = 0; c < picked.size(); ++c) {
    (c < dims ? input.coordinates[c] : input.weights) =
        numbers.by_columns ? Column{c, 0} : Column{0, picked[c]};
    if (numbers.by_columns)
      input.arrays<T>()[c] = all.slice(picked[c] * input.points, (picked[c] + 1) * input.points);
  }
}

Data read_array(const SharedReader& file, const Texts& columns, const std::string* weights,
                const Params& params) {
  for (const OptionSpec& option : datasets::sample_table_options()) {
    if (option.name != "column" && params.contains(option.name))
      reject("--{} is for a table, and {} holds binary numbers", option.name, file->name());
  }
  datasets::RawNumbers numbers = datasets::open_npy(file);
  const std::vector<u64>& shape = numbers.shape;
  const u64 width = shape.size() == 2 ? shape[1] : 1;
  if (shape.empty() || shape.size() > 2 || width == 0 || width > 1 << 20)
    reject("{} has the shape ({}), and points need (n, d): one row each", file->name(),
           fmt::join(shape, ", "));
  const auto position_of = [&](const std::string& given) {
    const u64 number = whole_number(given);
    if (number == 0 || number > width)
      reject("{} has no column {}: its columns are numbered 1 to {}", file->name(), excerpt(given), width);
    return static_cast<u32>(number - 1);
  };
  std::vector<u32> picked;
  std::ranges::transform(columns, std::back_inserter(picked), position_of);
  for (u32 c = 0; c < width && columns.empty(); ++c) {
    if (weights == nullptr || c != position_of(*weights)) picked.push_back(c);
  }
  const auto dims = static_cast<u32>(picked.size());
  if (dims == 0 || dims > most_dims) {
    reject("{} has the shape ({}); choose 1 to 3 coordinates with --column, or save one row for each point",
           file->name(), fmt::join(shape, ", "));
  }
  const GridOptions grid(params, dims);
  if (weights != nullptr) picked.push_back(position_of(*weights));
  Data data{{numbers.is_native_float ? 32U : 64U}, {.points = shape[0], .weighted = weights != nullptr}, {}};
  (numbers.is_native_float ? load_array<float> : load_array<double>)(numbers, width, picked, dims, data);
  lay_grid(grid, data);
  return data;
}

}  // namespace

// The first problem that has an option gives its help, so these speak for linear binning and portfolios too.
std::vector<OptionSpec> file_options() {
  std::vector<OptionSpec> options = {
      {"bins", "N[,N,N]",
       "Grid points: 4001 for linear_binning, and 256 along each axis of a grid, by default"},
      {"range", "LO HI|auto",
       "Where the first and last bin lie (default auto: at the extremes); once, or for each axis", 2, "auto",
       true},
      {"periodic", "", "HI is LO again, and every coordinate wraps", 0},
      {"weight-column", "NAME",
       "The heading of the weights, or of a portfolio's shares (default there: quantity, shares or weight)"},
      {.name = "out",
       .value_name = "FILE.npy",
       .help = "Write the grid as a NumPy array",
       .for_output = true}};
  for (OptionSpec option : datasets::sample_table_options()) {
    option.repeats = option.name == "column";
    if (option.repeats) option.help += "; once for each coordinate";
    options.push_back(option);
  }
  return options;
}

Data read_points(const std::string& path, const Params& params) {
  const Texts columns = text_params(params, "column");
  const std::string* const weights = text_param(params, "weight-column");
  if (columns.size() > most_dims)
    reject("--column is given {} times, and a grid has at most 3 axes", columns.size());
  const auto is_blank = [](const std::string& given) { return datasets::trim(given).empty(); };
  if (std::ranges::any_of(columns, is_blank) || (weights != nullptr && is_blank(*weights)))
    reject("--column and --weight-column take the heading or the number of a column");
  if (const std::string* const out = text_param(params, "out")) {
    std::error_code ignored;
    if (datasets::extension_of(*out) != ".npy")
      reject("--out takes a file named .npy, not {}", excerpt(*out));
    if (std::filesystem::equivalent(*out, path == "-" ? "/dev/stdin" : path, ignored))
      reject("--out would replace the input, {}", printable(path));
  }
  SharedReader file = datasets::unpacked(open_file(path));
  const bool is_array = datasets::is_npy(file) || datasets::extension_of(path) == ".npy";
  return (is_array ? read_array : read_table)(file, columns, weights, params);
}

}  // namespace tally::grid_binning
