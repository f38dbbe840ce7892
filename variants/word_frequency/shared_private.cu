// Privatization: each block has a hash table in shared memory in front of the global one, and flushes it at
// the end. Frequent words never leave the multiprocessor. Every word is still queued, read a second time, and
// given a 16-byte key.

#include "variants/word_frequency/detail/front_table.cuh"

namespace tally::word_frequency {
namespace {

__global__ void __launch_bounds__(max_block_threads)
    count_words(const __grid_constant__ GlobalTable table, Tiles tiles, u32 slots) {
  count_through_block(table, tiles, slots, [](const Key&) { return true; });
}

class SharedPrivate {
 public:
  SharedPrivate(const Setup& setup, u64 capacity, Resources& resources)
      : table_(setup, capacity, resources),
        shape_(resources),
        residency_(count_words, shape_.threads, shape_.bytes, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    table_.count(input.text, output, stream, [&](const GlobalTable& table, Tiles tiles) {
      launch(count_words, tiles.grid(residency_), stream, table, tiles, shape_.slots);
    });
  }

 private:
  GrowingTable table_;
  FrontShape shape_;
  Residency residency_;
};

TALLY_VARIANT(SharedPrivate, .summary = "One table per block in shared memory, in front of the global one",
              .uses_host = true, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::word_frequency
