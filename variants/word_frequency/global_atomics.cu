// One open-addressing hash table in global memory, with a probe and an atomicAdd per word. Lanes with the
// same word share one atomic (warp aggregation), but atomics on one address are serialized, so the most
// frequent word sets the speed. Words vary in length and number per lane, so read_words() queues them and
// hands them to full warps. standalone/word_frequency.cu shows a simpler, slower loop.

#include "variants/word_frequency/growing_table.cuh"
#include "variants/word_frequency/word_queue.cuh"

namespace tally::word_frequency {
namespace {

__global__ void __launch_bounds__(1024) count_words(const __grid_constant__ GlobalTable table, Tiles tiles) {
  WordQueue queue(table, tiles);
  read_words(table.text, tiles, queue,
             [&](bool active, const Key& key) { return table.add_matched(active, table.find(active, key)); });
}

class GlobalAtomics {
 public:
  GlobalAtomics(const Setup& setup, u64 capacity, Resources& resources)
      : table_(setup, capacity, resources, Counts::apart),
        residency_(count_words, resources.tuning("block"),
                   resources.tuning("block") * WordQueue::bytes_a_thread, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    table_.count(input.text, output, stream, [&](const GlobalTable& table, Tiles tiles) {
      launch(count_words, tiles.grid(residency_), stream, table, tiles);
    });
  }

 private:
  GrowingTable table_;
  Residency residency_;
};

TALLY_VARIANT(GlobalAtomics, .summary = "One table in global memory, with an atomic for every word",
              .uses_host = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::word_frequency
