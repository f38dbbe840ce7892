// Gather instead of scatter. Each thread owns a bin and reads every sample, which the texture cache
// broadcasts to the whole warp. There is no contention, but the work is bins x samples. A few thousand
// threads cannot fill a GPU, so the samples are cut into slices, each with its own set of threads.

#include "harness/api/cuda/texture.cuh"
#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {
namespace {

// Texels summed in float before a double takes over: few enough that rounding stays small.
constexpr u32 run_texels = 128;

// Only the grid's two end points can be near a sample that is off the grid, so only warps that
// hold one need to check. NaN saturates to 0.
template <bool Check>
__device__ float weight_at(float point, float sample, float top, u32& rejected) {
  if (Check && !on_grid(sample, top)) {
    ++rejected;
    return 0;
  }
  return __saturatef(1 - fabsf(sample - point));
}

template <bool Check>
__device__ double gather(cudaTextureObject_t texture, u32 first, u32 last, float point, float top,
                         u32& rejected) {
  double total = 0;
  for (u32 run = first; run < last; run += run_texels) {
    const u32 end = min(run + run_texels, last);
    float sum = 0;
#pragma unroll 8
    for (u32 texel = run; texel < end; ++texel) {
      const float4 v = tex1Dfetch<float4>(texture, static_cast<int>(texel));
      sum += (weight_at<Check>(point, v.x, top, rejected) + weight_at<Check>(point, v.y, top, rejected)) +
             (weight_at<Check>(point, v.z, top, rejected) + weight_at<Check>(point, v.w, top, rejected));
    }
    total += sum;
  }
  return total;
}

// blockIdx.y picks a slice of the texture. The first slice also takes the samples outside it.
__global__ void gather_bins(cudaTextureObject_t texture, u32 texels, Span<const float> head,
                            Span<const float> tail, Setup setup, Sums sums) {
  const u64 bin = thread_index();
  const auto point = static_cast<float>(bin);
  const float top = setup.top();
  const bool check = __any_sync(all_lanes, bin == 0 || bin == setup.bins - 1) != 0;
  if (bin >= setup.bins) return;
  const u32 slice = (texels + gridDim.y - 1) / gridDim.y;
  const u32 first = min(blockIdx.y * slice, texels);
  const u32 last = min(first + slice, texels);

  u32 rejected = 0;
  double total = check ? gather<true>(texture, first, last, point, top, rejected)
                       : gather<false>(texture, first, last, point, top, rejected);
  if (blockIdx.y == 0) {
    for (const float sample : head) total += weight_at<true>(point, sample, top, rejected);
    for (const float sample : tail) total += weight_at<true>(point, sample, top, rejected);
  }
  if (total != 0) atomicAdd(&sums.bins[bin], total);
  if (bin == 0 && rejected != 0) atomic_add(sums.rejected, rejected);
}

class TextureBroadcast {
 public:
  TextureBroadcast(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : setup_(setup),
        residency_(gather_bins, resources.tuning("block"), 0, resources.device()),
        view_(resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    const Sums sums(output);
    view_.bind(input.samples, stream);
    clear_output(sums, stream);
    view_.for_each_piece(
        [&](View::Piece piece, auto head, auto tail) { add(piece, head, tail, sums, stream); });
  }

 private:
  using View = TextureView<float, float4>;

  void add(View::Piece piece, Span<const float> head, Span<const float> tail, Sums sums,
           Stream stream) const {
    constexpr u64 waves = 8;  // enough that the last, part-filled one costs little
    constexpr u64 min_texels = 16;
    const u64 blocks_per_slice = ceil_div(setup_.bins, residency_.threads);
    const u64 slices =
        std::clamp<u64>(piece.texels / min_texels, 1, ceil_div(waves * residency_.blocks, blocks_per_slice));
    launch(gather_bins, {dim3(blocks_per_slice, slices), residency_.threads}, stream, piece.texture,
           piece.texels, head, tail, setup_, sums);
  }

  Setup setup_;
  Residency residency_;
  View view_;
};

TALLY_VARIANT(TextureBroadcast, .summary = "One thread per bin, which reads every sample through a texture",
              .sums = Summing::float32, .tunables = {block_size(128)});

}  // namespace
}  // namespace tally::linear_binning
