// Every thread walks a share of the text alone, as a CPU thread would, with its last four bytes in a
// register to hold against the needle's first four. It keeps its own first match, and a second kernel
// takes the lowest. Nothing is atomic, but no thread hears of another's match, and loads do not coalesce.

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u64 least_share = 128;

__global__ void walk_shares(Bytes text, Bytes needle, u64 starts, u64* found_by_warp) {
  const u32 known = min(static_cast<u32>(needle.size()), 4U);
  u32 wanted = 0;
  for (u32 i = 0; i < known; ++i) wanted = wanted << 8 | needle[i];
  const u32 mask = ~0U >> (32 - 8 * known);

  const u64 share = round_up(ceil_div(starts, whole_grid().threads()), least_share);
  const u64 first = min(thread_index() * share, starts);
  const u64 last = min(first + share, starts);
  u64 mine = not_found;
  u32 window = 0;
  u32 seen = 0;
  walk(text.slice(first, last + known - 1), [&](u32 byte) {
    window = window << 8 | byte;
    ++seen;
    if ((window & mask) == wanted && seen >= known && mine == not_found &&
        matches_at(text, needle, first + seen - known, known)) {
      mine = first + seen - known;
    }
  });
  mine = warp_min(mine);
  if (lane_index() == 0) found_by_warp[thread_index() / warp_lanes] = mine;
}

// One block of 1024 threads.
__global__ void take_lowest(Span<const u64> found, u64* lowest) {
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
    const Grid grid = residency_.grid_for(starts, residency_.threads * least_share);
    launch(walk_shares, grid, stream, input.text, needle_.span(), starts, found_.data());
    launch(take_lowest, {1, warp_lanes * warp_lanes}, stream, found_.span().slice(0, warps_in(grid.blocks.x)),
           output.offset.data());
  }

 private:
  u64 warps_in(u64 blocks) const { return blocks * residency_.threads / warp_lanes; }

  Buffer<u8> needle_;
  Residency residency_;
  Buffer<u64> found_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "Every thread walks a share of its own, then a reduction",
              .reproducible = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::find_first
