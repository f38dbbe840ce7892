// One contiguous share per thread, as on a CPU. A thread keeps its last four bytes in a register, to compare
// with the needle's first four, and records its own first match. A min-reduction follows. It needs no
// atomics, but has no early exit, and its loads do not coalesce.

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u64 min_share = 128;

__global__ void walk_shares(Bytes text, Bytes needle, u64 starts, u64* found_by_warp) {
  const u32 prefix_bytes = min(static_cast<u32>(needle.size()), 4U);
  u32 wanted = 0;
  for (u32 i = 0; i < prefix_bytes; ++i) wanted = wanted << 8 | needle[i];
  const u32 mask = ~0U >> (32 - 8 * prefix_bytes);

  const u64 share = round_up(ceil_div(starts, whole_grid().threads()), min_share);
  const u64 first = min(thread_index() * share, starts);
  const u64 last = min(first + share, starts);
  u64 mine = not_found;
  u32 window = 0;
  u32 seen = 0;
  walk(text.slice(first, last + prefix_bytes - 1), [&](u32 byte) {
    window = window << 8 | byte;
    ++seen;
    if ((window & mask) == wanted && seen >= prefix_bytes && mine == not_found &&
        matches_at(text, needle, first + seen - prefix_bytes, prefix_bytes)) {
      mine = first + seen - prefix_bytes;
    }
  });
  mine = warp_min(mine);
  if (lane_index() == 0) found_by_warp[thread_index() / warp_lanes] = mine;
}

// One block of 1024 threads.
__global__ void reduce_min(Span<const u64> found, u64* lowest) {
  __shared__ u64 by_warp[warp_lanes];
  u64 mine = not_found;
  for (const u64 i : grid_stride(found.size())) mine = min(mine, found[i]);
  mine = warp_min(mine);
  if (lane_index() == 0) by_warp[threadIdx.x / warp_lanes] = mine;
  __syncthreads();
  mine = warp_min(by_warp[lane_index()]);
  if (threadIdx.x == 0) *lowest = mine;
}

class ThreadPrivate {
 public:
  ThreadPrivate(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(upload(setup.needle, resources)),
        residency_(walk_shares, resources.tuning("block"), 0, resources.device()),
        found_(resources.buffer<u64>(warps_in(residency_.blocks))) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 starts = begin_search(input.text, needle_.span(), output, stream);
    if (starts == 0) return;
    const Grid grid = residency_.grid_for(starts, residency_.threads * min_share);
    launch(walk_shares, grid, stream, input.text, needle_.span(), starts, found_.data());
    launch(reduce_min, {1, warp_lanes * warp_lanes}, stream, found_.span().slice(0, warps_in(grid.blocks.x)),
           output.offset.data());
  }

 private:
  u64 warps_in(u64 blocks) const { return blocks * residency_.threads / warp_lanes; }

  Buffer<u8> needle_;
  Residency residency_;
  Buffer<u64> found_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "One contiguous share per thread, then a reduction",
              .reproducible = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::find_first
