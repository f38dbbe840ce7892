// SWAR (SIMD within a register) and a block reduction. A lane loads 16 bytes and finds their white space with
// integer arithmetic: four bytes at a time in ASCII, and otherwise by bit slicing. The bytes before them come
// from the neighbouring lane by a shuffle. Counts stay in registers until each block makes one atomicAdd, so
// the kernel is memory-bound. standalone/word_count.cu is a simpler form of it.

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

constexpr u32 block_threads = 1024;

__global__ void __launch_bounds__(block_threads) count(Bytes text, u32* tickets, u64* words) {
  u64 mine = 0;
  read_text<Tiling<3>>(
      text, white_space(), ByTicket(whole_grid(), tickets), [] {},
      [&](const Chunk& chunk) { mine += count_starts(text, chunk); });
  wait_for_previous_kernel();  // which clears the output
  add_from_block(words, mine);
}

class PackedBytes {
 public:
  PackedBytes(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(Residency(count, block_threads, 0, resources.device()).one_each(resources.device())),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream, tickets_.span());
    launch(count, residency_.overlapped(grid_for_text(residency_, input.text)), stream, input.text,
           tickets_.data(), output.words.data());
  }

 private:
  Residency residency_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(PackedBytes, .summary = "White space found four bytes at a time; counts stay in registers",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::word_count
