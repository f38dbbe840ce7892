// The GPU in a build without CUDA.

#include "library/engine.hpp"
#include "library/status.hpp"

std::shared_ptr<tally::library::Engine> tally::library::open_gpu() {
  throw Failure(TALLYBENCH_NO_DEVICE, "no usable GPU: the library was built without CUDA");
}
