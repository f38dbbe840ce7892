// Gather instead of scatter. Each thread owns a cell and reads every point, which the texture cache
// broadcasts to the whole warp. There is no contention, but the work is cells x points. A texture has no
// stride, so a first kernel writes the points' places on the grid, a piece at a time.

#include "harness/api/cuda/texture.cuh"
#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

constexpr u64 most_gathered_cells = 1 << 17;
constexpr u64 piece_points = 1 << 20;
constexpr u32 point_doubles = 4;  // a weight and up to three places, as two texels

// A rejected point gets no weight.
template <class T, u32 Dims>
__global__ void write_places(Setup setup, Points<T, Dims> points, double* places, u64* rejected) {
  const u64 i = thread_index();
  Located<Dims> at{};
  const bool on_grid = i < points.size() && locate(setup, points[i], at);
  add_from_warp(rejected, i < points.size() && !on_grid ? 1 : 0);
  if (i >= points.size()) return;
  places[point_doubles * i] = on_grid ? at.weight : 0;
  for (u32 a = 0; a < Dims; ++a)
    places[point_doubles * i + 1 + a] = on_grid ? at.below[a] + at.fraction[a] : 0;
}

// blockIdx.y picks a slice of the points, since a small grid has too few cells to fill the device.
template <u32 Dims>
__global__ void __launch_bounds__(1024)
    gather(Setup setup, cudaTextureObject_t places, u32 count, double* bins) {
  const u64 cell = thread_index();
  if (cell >= setup.cells()) return;
  double mine[Dims];
  for (u32 a = Dims, rest = cell; a-- > 0; rest /= setup.shape[a]) mine[a] = rest % setup.shape[a];
  double total = 0;
  for (u32 i = blockIdx.y; i < count; i += gridDim.y) {
    const int4 texels[] = {tex1Dfetch<int4>(places, static_cast<int>(2 * i)),
                           Dims == 1 ? int4{} : tex1Dfetch<int4>(places, static_cast<int>(2 * i + 1))};
    double point[point_doubles];
    memcpy(point, texels, sizeof point);
    double share = point[0];
    for (u32 a = 0; a < Dims; ++a) {
      const double distance = fabs(point[1 + a] - mine[a]);
      share *= fmax(0.0, 1 - (setup.periodic ? fmin(distance, setup.shape[a] - distance) : distance));
    }
    total += share;
  }
  if (total != 0) atomicAdd(&bins[cell], total);
}

template <class T, u32 Dims>
class TextureBroadcast {
 public:
  TextureBroadcast(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        residency_(gather<Dims>, resources.tuning("block"), 0, resources.device()),
        view_(resources.device()) {
    if (setup.cells() > most_gathered_cells) throw Refusal("every cell would read every point");
    const u64 slack = resources.device().texture_alignment / sizeof(double);
    memory_ = resources.buffer<double>(std::clamp<u64>(capacity, 1, piece_points) * point_doubles + slack);
    places_ =
        memory_.span().slice(memory_.span().head_size(resources.device().texture_alignment), memory_.size());
    view_.bind(places_, nullptr);
    view_.for_each_piece([&](auto piece, auto /*head*/, auto /*tail*/) { texture_ = piece.texture; });
  }

  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    constexpr u64 waves = 8;  // enough that the last, part-filled one costs little
    clear_output(output, stream);
    for (u64 first = 0; first < points.size(); first += piece_points) {
      const Points<T, Dims> piece = points.part(first, piece_points);
      launch(write_places<T, Dims>, grid_over(piece.size()), stream, setup_, piece, places_.data(),
             output.rejected.data());
      const u64 blocks = ceil_div(setup_.cells(), residency_.threads);
      const u64 slices = std::clamp<u64>(piece.size() / 64, 1, ceil_div(waves * residency_.blocks, blocks));
      launch(gather<Dims>, {dim3(blocks, slices), residency_.threads}, stream, setup_, texture_,
             static_cast<u32>(piece.size()), output.bins.data());
    }
  }

 private:
  Setup setup_;
  Residency residency_;
  Buffer<double> memory_;
  Span<double> places_;  // aligned for a texture, and short enough for one
  TextureView<double, int4> view_;
  cudaTextureObject_t texture_ = 0;
};

TALLY_VARIANT(ByShape<TextureBroadcast>,
              .summary = "One thread per cell, which reads every point through a texture",
              .sums = Summing::float64, .refuses = "grids of over 131,072 cells",
              .tunables = {block_size(128)});

}  // namespace
}  // namespace tally::grid_binning
