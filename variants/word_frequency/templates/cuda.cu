// Say here what your idea is. As it stands, this is a plain and correct start:
// every word is added to one table in global memory, which grows until they fit and then makes the list.

#include "variants/word_frequency/growing_table.cuh"
#include "variants/word_frequency/word_queue.cuh"

namespace tally::word_frequency {
namespace {

// Your idea goes here. A whole warp calls the lambda, each active lane with a word of up to 16 bytes, and it
// returns whether the table is full. read_words() adds the longer words itself.
__global__ void __launch_bounds__(1024) count_words(const __grid_constant__ GlobalTable table, Tiles tiles) {
  WordQueue queue(table, tiles);
  read_words(table.text, tiles, queue,
             [&](bool active, const Key& key) { return table.add(key, active ? 1 : 0); });
}

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 capacity, Resources& resources)
      : words(setup, capacity, resources),
        residency(count_words, resources.tuning("block"),
                  resources.tuning("block") * WordQueue::bytes_a_thread, resources.device()) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(Input input, Output& output, Stream stream) {
    words.count(input.text, output, stream, [&](const GlobalTable& table, Tiles tiles) {
      launch(count_words, tiles.grid(residency), stream, table, tiles);
    });
  }

  GrowingTable words;
  Residency residency;
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line", .uses_host = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_frequency
