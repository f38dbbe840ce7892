// Privatization with a tree reduction. Each block sums its samples into a float array in shared memory, and
// stores it. A second kernel adds the arrays pairwise, in registers and shuffles. It needs no global atomics
// and no clearing of the output, but one scratch array per block.

#include "variants/linear_binning/detail/block_array.cuh"

namespace tally::linear_binning {
namespace {

constexpr u32 leaves_per_thread = 32;
constexpr u32 max_arrays = leaves_per_thread * warp_lanes;

__global__ void bin_and_store(Span<const float> samples, Setup setup, float* arrays, u64* rejected_by_block) {
  let_next_kernel_start();
  __shared__ u64 rejected;
  if (threadIdx.x == 0) rejected = 0;
  add_from_warp(&rejected, fill_block_array(samples, setup));
  float* const mine = arrays + u64{blockIdx.x} * setup.bins;
  for (const u32 bin : block_stride(setup.bins)) mine[bin] = shared_memory<float>()[bin];
  __syncthreads();
  if (threadIdx.x == 0) rejected_by_block[blockIdx.x] = rejected;
}

// The sum of leaf(first), leaf(first + 32), ..., in pairs.
template <u32 Count, class Leaf>
__device__ float pairwise(u32 first, const Leaf& leaf) {
  if constexpr (Count == 1) {
    return leaf(first);
  } else {
    return pairwise<Count / 2>(first, leaf) + pairwise<Count / 2>(first + Count / 2 * warp_lanes, leaf);
  }
}

// A block of 32 warps merges 32 bins: each lane loads one bin, and after a transpose each warp sums one.
__global__ void __launch_bounds__(warp_lanes* warp_lanes)
    merge_tree(const float* arrays, Span<const u64> rejected_by_block, Sums sums) {
  __shared__ float subtrees[warp_lanes][warp_lanes + 1];
  const u32 warp = threadIdx.x / warp_lanes;
  const auto bins = static_cast<u32>(sums.bins.size());
  const auto count = static_cast<u32>(rejected_by_block.size());
  const u32 first_bin = blockIdx.x * warp_lanes;
  const u32 bin = min(first_bin + lane_index(), bins - 1);
  wait_for_previous_kernel();
  subtrees[warp][lane_index()] = pairwise<leaves_per_thread>(
      warp, [&](u32 array) { return array < count ? arrays[array * bins + bin] : 0.0F; });
  __syncthreads();
  const float root = warp_sum(subtrees[lane_index()][warp]);
  if (lane_index() == 0 && first_bin + warp < bins) sums.bins[first_bin + warp] = root;

  if (blockIdx.x != 0 || warp != 0) return;
  u64 rejected = 0;
#pragma unroll
  for (u32 leaf = 0; leaf < leaves_per_thread; ++leaf) {
    const u32 array = leaf * warp_lanes + lane_index();
    rejected += array < count ? rejected_by_block[array] : 0;
  }
  rejected = warp_sum(rejected);
  if (lane_index() == 0) *sums.rejected = rejected;
}

class BlockTree {
 public:
  BlockTree(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        residency_(bin_and_store, resources.tuning("block"), block_array_bytes(setup), resources.device()),
        rejected_(resources.buffer<u64>(grid_for(capacity).blocks.x)),
        arrays_(resources.buffer<float>(rejected_.size() * setup.bins)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const Grid grid = grid_for(input.samples.size());
    launch(bin_and_store, grid, stream, input.samples, setup_, arrays_.data(), rejected_.data());
    launch(
        merge_tree,
        residency_.overlapped({static_cast<u32>(ceil_div(setup_.bins, warp_lanes)), warp_lanes * warp_lanes}),
        stream, arrays_.data(), rejected_.span().slice(0, grid.blocks.x), Sums(output));
  }

 private:
  Grid grid_for(u64 samples) const {
    Grid grid = block_array_grid(residency_, setup_, samples);
    grid.blocks.x = std::min(grid.blocks.x, max_arrays);
    return grid;
  }

  Setup setup_;
  Residency residency_;
  Buffer<u64> rejected_;
  Buffer<float> arrays_;
};

TALLY_VARIANT(BlockTree, .summary = "One array per block in shared memory, merged by a pairwise tree",
              .sums = Summing::float32, .refuses = "More bins than fit in shared memory at 4 bytes each",
              .tunables = {block_size(512)});

}  // namespace
}  // namespace tally::linear_binning
