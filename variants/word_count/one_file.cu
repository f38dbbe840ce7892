// Lets the harness verify and time standalone/word_count.cu, the kernel to copy.

#define NO_MAIN
#include "harness/api/cuda/check.cuh"
#include "variants/word_count/contract.hpp"
#include "variants/word_count/standalone/word_count.cu"

namespace tally::word_count {
namespace {

struct OneFile {
  OneFile(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream stream) const {
    auto* const words = reinterpret_cast<unsigned long long*>(output.words.data());
    TALLY_CUDA(word_counting::count_words(input.text.data(), input.text.size(), words, stream));
  }
};

TALLY_VARIANT(OneFile, .summary = "Word starts found by SWAR, in a self-contained file to copy",
              .reproducible = true);

}  // namespace
}  // namespace tally::word_count
