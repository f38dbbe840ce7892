// A grid-stride loop with one global atomicAdd per word. The compiler combines a warp's simultaneous
// additions (warp aggregation), but the whole device still contends for one address.

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

__global__ void count(Bytes text, u64* words) {
  // A thread takes one aligned chunk of 16 bytes per step. The chunks are a multiple of 32, so a warp's lanes
  // leave the loop together, as count_starts() requires.
  const u64 chunks = count_rows(text) * warp_lanes;
  const u64 threads = u64{gridDim.x} * blockDim.x;
  for (u64 i = u64{blockIdx.x} * blockDim.x + threadIdx.x; i < chunks; i += threads) {
#pragma unroll 1
    for (u32 left = count_starts(text, load_chunk(text, i)); left != 0; --left) atomic_add(words, 1);
  }
}

class GlobalAtomics {
 public:
  GlobalAtomics(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(count, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream);
    launch(count, grid_for_text(residency_, input.text), stream, input.text, output.words.data());
  }

 private:
  Residency residency_;
};

TALLY_VARIANT(GlobalAtomics, .summary = "An atomic on the output for every word", .reproducible = true,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_count
