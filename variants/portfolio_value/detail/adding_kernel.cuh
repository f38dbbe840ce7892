// The host side of the variants that differ only in how one kernel adds to cleared totals. They all
// look names up in the ordinary table, in global memory.
#pragma once

#include "variants/portfolio_value/kernels.cuh"

namespace tally::portfolio_value {

template <u32 Words>
class AddingKernel {
 public:
  using Kernel = void (*)(Input, OpenTable<Words>, Total*);

  AddingKernel(Kernel kernel, const Setup& setup, Resources& resources)
      : kernel_(kernel),
        slots_(upload_open_table<Words>(setup, resources)),
        residency_(kernel, resources.tuning("block"), 0, resources.device()) {}

  void operator()(const Input& input, Output& output, Stream stream) const {
    constexpr u64 least_steps_a_thread = 4;
    const Span<Total> totals = cleared_totals(input, output, stream);
    launch(kernel_, residency_.grid_for(count_steps(input), least_steps_a_thread * residency_.threads),
           stream, input, OpenTable<Words>{slots_.span()}, totals.data());
  }

 private:
  Kernel kernel_;
  Buffer<OpenSlot<Words>> slots_;
  Residency residency_;
};

}  // namespace tally::portfolio_value
