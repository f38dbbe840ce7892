// Interpolation on a GPU: one thread per point.

#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/threads.cuh"
#include "library/interpolation.hpp"

namespace tally::library {
namespace {

template <class Each>
__global__ void interpolate(const __grid_constant__ Each each) {
  for (const u64 i : grid_stride(each.size())) each(i);
}

}  // namespace

void interpolate_on_device(const Interpolation& job, Stream stream) {
  with_interpolator(job, [&]<class Each>(const Each& each) {
    launch(interpolate<Each>, grid_over(each.size()), stream, each);
  });
}

}  // namespace tally::library
