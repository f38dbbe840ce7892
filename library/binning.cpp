// The functions of tallybench.h for samples and grids.

#include <bit>

#include "library/context.hpp"
#include "library/interpolation.hpp"

using namespace tally;
using namespace tally::library;
using grid_binning::most_dims;

static_assert(TALLYBENCH_FEWEST_BINS == linear_binning::fewest_bins);
static_assert(TALLYBENCH_MOST_BINS == linear_binning::most_bins);
static_assert(TALLYBENCH_MOST_DIMS == most_dims && TALLYBENCH_MOST_CELLS == grid_binning::most_cells);

namespace {

template <class Key>
Bytes bytes_of_key(const Key& key) {
  return {reinterpret_cast<const u8*>(&key), sizeof key};
}

void require_bits(const char* name, u64 bits) {
  if (bits != 32 && bits != 64)
    throw InputError(std::string(name) + " is " + std::to_string(bits) + ", and must be 32 or 64");
}

grid_binning::Setup setup_of(const tallybench_grid& grid, const tallybench_points& points) {
  require_bits("bits", points.bits);
  require_range("dims", grid.dims, 1, most_dims);
  grid_binning::Setup setup{static_cast<u32>(points.bits), grid.periodic != 0};
  for (u32 a = 0; a < grid.dims; ++a) {
    require_range("an axis's number of grid points", grid.shape[a], 2, grid_binning::most_cells);
    if (!(grid.low[a] < grid.high[a]) || !grid_binning::can_map(grid.low[a], grid.high[a])) {
      throw InputError("the range of axis " + std::to_string(a) +
                       " must rise by 1e-290 or more, and lie within 1e290 of zero");
    }
    setup.add_axis(grid.shape[a], grid.low[a], grid.high[a]);
    if (setup.cells() > grid_binning::most_cells) throw InputError("the grid has more than 2^30 cells");
  }
  return setup;
}

grid_binning::Input input_of(const Engine& engine, const tallybench_points& points, u32 dims, bool weighted) {
  require_range("count", points.count, 0, longest_array);
  grid_binning::Input input{.points = points.count, .weighted = weighted};
  const auto take = [&](u32 n, const char* name, const tallybench_column& column) {
    if (points.count == 0) return;
    require_range("a column's stride", column.stride, 1,
                  std::min<u64>(1 << 28, longest_array / points.count));
    const u64 length = (points.count - 1) * column.stride + 1;
    input.strides[n] = column.stride;
    if (points.bits == 32) {
      input.floats[n] = engine.array<const float>(name, column.first, length);
    } else {
      input.doubles[n] = engine.array<const double>(name, column.first, length);
    }
  };
  for (u32 a = 0; a < dims; ++a) take(a, "a column of coordinates", points.coordinates[a]);
  if (weighted) take(most_dims, "the column of weights", points.weights);
  return input;
}

void bin_samples(tallybench_context& context, Span<const float> samples, Buffer<double> bins,
                 Buffer<u64> rejected, Stream stream) {
  const auto count = static_cast<u32>(bins.size());
  // On the CPU a longer input gets more threads, and each of them a table of all the bins.
  const u64 capacity = context.engine->space() == Space::host ? std::bit_ceil(samples.size()) : any_length;
  context.linear_binning.find(bytes_of_key(count), capacity, [&](Bytes) {
    return linear_binning::Setup{count};
  })({samples}, {std::move(bins), std::move(rejected)}, stream);
}

// Whether the points are the samples of linear binning, whose champions are faster.
bool are_samples(const grid_binning::Setup& setup, const grid_binning::Input& input) {
  return setup.dims == 1 && setup.bits == 32 && !setup.periodic && !input.weighted && input.strides[0] == 1 &&
         setup.axes[0].low == 0 && setup.axes[0].last == setup.shape[0] - 1 &&
         setup.shape[0] <= linear_binning::most_bins;
}

}  // namespace

tallybench_status tallybench_linear_binning(tallybench_context* context, const float* samples, size_t count,
                                            double* bins, size_t bin_count, uint64_t* rejected,
                                            tallybench_stream stream) {
  return run(context, stream, [&](const Engine& engine) {
    require_range("bin_count", bin_count, TALLYBENCH_FEWEST_BINS, TALLYBENCH_MOST_BINS);
    const Span<const float> input = engine.array<const float>("samples", samples, count);
    Buffer<double> sums = engine.output<double>("bins", bins, bin_count);
    bin_samples(*context, input, std::move(sums), engine.output<u64>("rejected", rejected, 1), stream);
  });
}

tallybench_status tallybench_grid_binning(tallybench_context* context, const tallybench_grid* grid,
                                          const tallybench_points* points, double* cells, uint64_t* rejected,
                                          tallybench_stream stream) {
  return run(context, stream, [&](Engine& engine) {
    const grid_binning::Setup setup = setup_of(required("grid", grid), required("points", points));
    const grid_binning::Input input = input_of(engine, *points, setup.dims, points->weights.first != nullptr);
    if (context->unread_count.size() == 0)
      context->unread_count = engine.resources(engine.space()).buffer<u64>(1);
    grid_binning::Output output{
        engine.output<double>("cells", cells, setup.cells()),
        engine.output<u64>("rejected", rejected == nullptr ? context->unread_count.data() : rejected, 1)};
    if (are_samples(setup, input))
      return bin_samples(*context, input.floats[0], std::move(output.bins), std::move(output.rejected),
                         stream);

    std::array<double, 2 + 3 * most_dims> key = {static_cast<double>(setup.bits), setup.periodic ? 1.0 : 0.0};
    for (u32 a = 0; a < setup.dims; ++a)
      std::ranges::copy(std::array<double, 3>{1.0 * setup.shape[a], grid->low[a], grid->high[a]},
                        &key[2 + 3 * a]);
    context->grid_binning.find(bytes_of_key(key), std::bit_ceil(input.points), [&](Bytes) { return setup; })(
        input, std::move(output), stream);
  });
}

tallybench_status tallybench_interpolate(tallybench_context* context, const tallybench_grid* grid,
                                         const tallybench_points* points, size_t cell_bits, const void* cells,
                                         void* values, void* slopes, tallybench_stream stream) {
  return run(context, stream, [&](const Engine& engine) {
    const grid_binning::Setup setup = setup_of(required("grid", grid), required("points", points));
    const Interpolation job{setup, input_of(engine, *points, setup.dims, false), cell_bits, cells, values,
                            slopes};
    require_bits("cell_bits", cell_bits);
    const auto check = [&]<class Cell>(Cell) {
      engine.array<const Cell>("cells", cells, setup.cells());
      engine.array<Cell>("values", values, points->count);
      if (slopes != nullptr) engine.array<Cell>("slopes", slopes, points->count * setup.dims);
    };
    cell_bits == 32 ? check(0.F) : check(0.);
    if (points->count == 0) return;
    if (engine.space() == Space::device) return interpolate_on_device(job, stream);
    with_interpolator(job, [&](const auto& each) {
#pragma omp parallel for num_threads(each.size() < 1 << 13 ? 1 : engine.threads())
      for (u64 i = 0; i < each.size(); ++i) each(i);
    });
  });
}
