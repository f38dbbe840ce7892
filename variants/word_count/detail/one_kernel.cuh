// The host's side of a variant that is one kernel, which adds the text's words to a cleared count.
#pragma once

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {

template <void (*kernel)(Bytes, u64*)>
class OneKernel {
 public:
  OneKernel(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(kernel, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.words.span(), 0, stream);
    launch(kernel, grid_for_text(residency_, input.text), stream, input.text, output.words.data());
  }

 private:
  Residency residency_;
};

}  // namespace tally::word_count
