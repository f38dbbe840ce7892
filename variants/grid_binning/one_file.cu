// Verifies and times standalone/grid_binning.cu, the self-contained file to paste into other programs.

#define NO_MAIN
#include "harness/api/cuda/check.cuh"
#include "variants/grid_binning/contract.hpp"
#include "variants/grid_binning/standalone/grid_binning.cu"

namespace tally::grid_binning {
namespace {

class OneFile {
 public:
  OneFile(const Setup& setup, u64 capacity, Resources& resources)
      : bits_(setup.bits), grid_{static_cast<int>(setup.dims), {}, {}, {}, setup.periodic} {
    if (capacity >> 31 != 0) throw Refusal("its sums hold fewer than 2^31 points");
    scratch_ = resources.buffer<cloud_in_cell::Cell>(setup.cells());
    for (u32 a = 0; a < setup.dims; ++a) {
      grid_.size[a] = setup.shape[a];
      grid_.low[a] = setup.axes[a].low;
      grid_.high[a] = setup.high(a);
    }
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    bits_ == 32 ? call<float>(input, output, stream) : call<double>(input, output, stream);
  }

 private:
  template <class T>
  void call(const Input& input, Output& output, Stream stream) const {
    const auto of = [&](Column column) {
      return cloud_in_cell::Column<T>{input.from<T>(column).data(), input.strides[column.array]};
    };
    cloud_in_cell::Points<T> points{input.points, {}, {}};
    for (int a = 0; a < grid_.dims; ++a) points.coordinates[a] = of(input.coordinates[a]);
    if (input.weighted) points.weights = of(input.weights);
    TALLY_CUDA(cloud_in_cell::grid_binning(grid_, points, scratch_.data(), output.bins.data(),
                                           reinterpret_cast<cloud_in_cell::u64*>(output.rejected.data()),
                                           stream));
  }

  u32 bits_;
  cloud_in_cell::Grid grid_;
  Buffer<cloud_in_cell::Cell> scratch_;
};

TALLY_VARIANT(OneFile, .summary = "The file to paste: fixed-point global atomics, with a scale for each cell",
              .reproducible = true, .refuses = "2^31 points or more");

}  // namespace
}  // namespace tally::grid_binning
