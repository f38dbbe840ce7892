// Lets the harness verify and time standalone/byte_histogram.cu, the kernel to copy.

#define NO_MAIN
#include "harness/api/cuda/check.cuh"
#include "variants/byte_histogram/contract.hpp"
#include "variants/byte_histogram/standalone/byte_histogram.cu"

namespace tally::byte_histogram {
namespace {

struct OneFile {
  OneFile(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream stream) const {
    auto* const counts = reinterpret_cast<unsigned long long*>(output.counts.data());
    TALLY_CUDA(histogram::count_bytes(input.text.data(), input.text.size(), counts, stream));
  }
};

TALLY_VARIANT(OneFile, .summary = "One table per lane, in a self-contained file to copy",
              .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
