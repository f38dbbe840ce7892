// The usual answer: one thread per offset compares bytes until one differs, and reports a match with
// atomicMin. Most threads read one byte and end, so starting threads sets the speed. There is no early exit.

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

__global__ void try_offsets(Bytes text, Bytes needle, u64 first, u64 last, u64* lowest) {
  const u64 start = first + (u64{blockIdx.x} * blockDim.x + threadIdx.x);
  if (start < last && matches_at(text, needle, start) && start < load_fresh(lowest))
    atomic_min(lowest, start);
}

class GlobalAtomics {
 public:
  GlobalAtomics(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(upload(setup.needle, resources)), threads_(static_cast<u32>(resources.tuning("block"))) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 per_launch = u64{threads_} << 30;  // a grid has fewer than 2^31 blocks
    const u64 starts = begin_search(input.text, needle_.span(), output, stream);
    for (u64 first = 0; first < starts; first += per_launch) {
      const u64 last = std::min(first + per_launch, starts);
      const auto blocks = static_cast<u32>(ceil_div(last - first, threads_));
      launch(try_offsets, {blocks, threads_}, stream, input.text, needle_.span(), first, last,
             output.offset.data());
    }
  }

 private:
  Buffer<u8> needle_;
  u32 threads_;
};

TALLY_VARIANT(GlobalAtomics, .summary = "One thread per offset, and atomicMin", .reproducible = true,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::find_first
