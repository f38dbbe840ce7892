// Verifies and times standalone/linear_binning.cu, the self-contained file to paste into other programs.

#define NO_MAIN
#include "harness/api/cuda/launch.cuh"
#include "variants/linear_binning/contract.hpp"
#include "variants/linear_binning/standalone/linear_binning.cu"

namespace tally::linear_binning {
namespace {

struct OneFile {
  u32 bins;

  OneFile(const Setup& setup, u64 /*capacity*/, Resources&) : bins(setup.bins) {}

  void operator()(Input input, Output& output, Stream stream) const {
    TALLY_CUDA(binning::linear_binning(input.samples.data(), input.samples.size(), bins, output.bins.data(),
                                       reinterpret_cast<binning::u64*>(output.rejected.data()), stream));
  }
};

TALLY_VARIANT(OneFile, .summary = "The file to paste: fixed-point sums in shared memory",
              .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
