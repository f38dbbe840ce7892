// Lets the harness verify and time standalone/word_frequency.cu, the kernel to copy.

#define NO_MAIN
#include "harness/api/cuda/check.cuh"
#include "variants/word_frequency/contract.hpp"
#include "variants/word_frequency/standalone/word_frequency.cu"

namespace tally::word_frequency {
namespace {

using vocabulary::Slot;
using vocabulary::Totals;
using vocabulary::WordCount;
using vocabulary::WordTable;

static_assert(sizeof(WordCount) == sizeof(Entry) && offsetof(WordCount, offset) == offsetof(Entry, offset) &&
              offsetof(WordCount, length) == offsetof(Entry, length));

class OneFile {
 public:
  OneFile(const Setup& setup, u64 capacity, Resources& resources)
      : hash_mask_(setup.hash_mask),
        max_words_(std::clamp<u64>(capacity / 16, 32, u64{1} << 19)),
        max_letters_(8 * max_words_),
        slots_(resources.buffer<Slot>(2 * max_words_)),
        totals_(resources.buffer<Totals>(1)),
        host_totals_(resources.buffer<Totals>(1, Space::pinned)) {}

  // Counts again with more room until the words fit. Later calls keep that room.
  void operator()(Input input, Output& output, Stream stream) {
    while (true) {
      const WordTable table{max_words_,
                            max_letters_,
                            slots_.use(2 * max_words_).data(),
                            reinterpret_cast<WordCount*>(output.entries.use(max_words_).data()),
                            output.letters.use(max_letters_).data(),
                            totals_.data(),
                            hash_mask_};
      TALLY_CUDA(vocabulary::count_each_word(input.text.data(), input.text.size(), table, stream));
      TALLY_CUDA(cudaMemcpyAsync(host_totals_.data(), totals_.data(), sizeof(Totals), cudaMemcpyDeviceToHost,
                                 stream));
      TALLY_CUDA(cudaStreamSynchronize(stream));
      const Totals totals = host_totals_[0];
      if (totals.words <= max_words_ && totals.letters <= max_letters_) {
        output.entries.use(totals.words);
        output.letters.use(totals.letters);
        return;
      }
      if (totals.words > max_words_) max_words_ *= 4;
      max_letters_ = std::max<u64>({max_letters_, totals.letters, 8 * max_words_});
    }
  }

 private:
  u64 hash_mask_;
  u64 max_words_;
  u64 max_letters_;
  Buffer<Slot> slots_;
  Buffer<Totals> totals_;
  Buffer<Totals> host_totals_;
};

TALLY_VARIANT(OneFile,
              .summary = "A hash table behind a shared-memory cache, in a self-contained file to copy",
              .uses_host = true);

}  // namespace
}  // namespace tally::word_frequency
