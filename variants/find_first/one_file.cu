// Verifies and times standalone/find_first.cu, the self-contained file to paste into other programs.

#define NO_MAIN
#include "harness/api/cuda/prepare.cuh"
#include "variants/find_first/contract.hpp"
#include "variants/find_first/standalone/find_first.cu"

namespace tally::find_first {
namespace {

struct OneFile {
  Buffer<u8> needle;

  OneFile(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle(upload(setup.needle, resources)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    TALLY_CUDA(substring::find_first(reinterpret_cast<const char*>(input.text.data()), input.text.size(),
                                     reinterpret_cast<const char*>(needle.data()), needle.size(),
                                     reinterpret_cast<substring::u64*>(output.offset.data()), stream));
  }
};

TALLY_VARIANT(OneFile, .summary = "The file to paste: a q-gram filter on aligned loads",
              .reproducible = true);

}  // namespace
}  // namespace tally::find_first
