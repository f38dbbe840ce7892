// SWAR (SIMD within a register) and a block reduction. A lane loads 16 bytes and finds their white space with
// integer arithmetic: four bytes at a time in ASCII, and otherwise by bit slicing. The bytes before them come
// from the neighbouring lane by a shuffle. Counts stay in registers until each block makes one atomicAdd, so
// the kernel is memory-bound. standalone/word_count.cu is a simpler form of it.

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

constexpr u32 block_threads = 1024;
// A text that does not fill the device is quicker in small blocks, which reach more multiprocessors.
constexpr u32 short_text_threads = 256;

template <class Read>
__global__ void __launch_bounds__(block_threads) count(Bytes text, u32* tickets, u64* words) {
  u64 mine = 0;
  read_text<Tiling<(Read::vectors > 3 ? Read::vectors : 3)>>(
      text, white_space(), Read::schedule(tickets), [] {},
      [&](const Chunk& chunk) { mine += count_starts(text, chunk); });
  wait_for_previous_kernel();  // which clears the output
  add_from_block(words, mine);
}

class PackedBytes {
 public:
  PackedBytes(const Setup&, u64 /*capacity*/, Resources& resources)
      : count_(has_fast_memory(resources.device()) ? count<Reading<true>> : count<Reading<false>>),
        short_(count_, short_text_threads, 0, resources.device()),
        long_(Residency(count_, block_threads, 0, resources.device()).one_each(resources.device())),
        tickets_(resources.buffer<u32>(ByTicket::counter_words)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream, tickets_.span());
    const Grid one_wave = grid_for_text(short_, input.text);
    const Grid grid = one_wave.blocks.x < short_.blocks ? one_wave : grid_for_text(long_, input.text);
    launch(count_, long_.overlapped(grid), stream, input.text, tickets_.data(), output.words.data());
  }

 private:
  decltype(&count<Reading<true>>) count_;
  Residency short_;
  Residency long_;
  Buffer<u32> tickets_;
};

TALLY_VARIANT(PackedBytes, .summary = "White space found four bytes at a time; counts stay in registers",
              .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::word_count
