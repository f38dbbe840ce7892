// The GPU in a build without CUDA.

#include "library/engine.hpp"
#include "library/interpolation.hpp"
#include "library/status.hpp"

std::shared_ptr<tally::library::Engine> tally::library::open_gpu() {
  throw Failure(TALLYBENCH_NO_DEVICE, "no usable GPU: the library was built without CUDA");
}

// No context for a GPU exists to call it.
void tally::library::interpolate_on_device(const Interpolation&, Stream) {}
