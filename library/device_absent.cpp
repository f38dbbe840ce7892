// The device in a build without CUDA.

#include "library/device.hpp"
#include "library/status.hpp"

namespace tally::library::device {
namespace {

[[noreturn]] void absent() {
  throw Failure(TALLYBENCH_NO_DEVICE, "no usable GPU: the library was built without CUDA");
}

}  // namespace

std::unique_ptr<Queue> open() { absent(); }
DeviceLimits limits() { absent(); }
std::byte* allocate(Space, u64) { absent(); }
void release(Space, std::byte*) noexcept {}
void copy(void*, const void*, u64, Stream) { absent(); }
void copy_now(void*, const void*, u64) { absent(); }
void wait_for_uploads() { absent(); }

}  // namespace tally::library::device
