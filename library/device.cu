// The engine for the GPU that is current when a handle is made.

#include <utility>

#include "harness/api/cuda/check.cuh"
#include "harness/machine/architecture.hpp"
#include "library/engine.hpp"
#include "library/status.hpp"

namespace tally::library {
namespace {

// It loads only if the champions' kernels do.
__global__ void probe() {}

int current() {
  int index = 0;
  TALLY_CUDA(cudaGetDevice(&index));
  return index;
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  TALLY_CUDA(cudaDeviceGetAttribute(&value, which, current()));
  return value;
}

[[noreturn]] void unusable(const std::string& why) {
  throw Failure(TALLYBENCH_NO_DEVICE, "no usable GPU: " + why);
}

void require_usable() {
  int driver = 0;
  TALLY_CUDA(cudaDriverGetVersion(&driver));
  if (driver == 0) unusable("no NVIDIA driver is installed");
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
    unusable(cudaGetErrorString(status));
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion) {
    const int architecture =
        attribute(cudaDevAttrComputeCapabilityMajor) * 10 + attribute(cudaDevAttrComputeCapabilityMinor);
    unusable("the library has no code for this one; " + device::remedy_for(architecture));
  }
  if (status == cudaErrorDevicesUnavailable) unusable(cudaGetErrorString(status));
  check_cuda(status, "loading the kernels");
}

// It expires once the graph, and every executable made from it, has been destroyed and has ended.
std::shared_ptr<void> token_held_by(cudaGraph_t graph) {
  using Token = std::shared_ptr<void>;
  const Token token = std::make_shared<char>();
  cudaUserObject_t object = nullptr;
  TALLY_CUDA(cudaUserObjectCreate(
      &object, new Token(token), [](void* held) { delete static_cast<Token*>(held); }, 1,
      cudaUserObjectNoDestructorSync));
  TALLY_CUDA(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  return token;
}

class GpuEngine final : public Engine {
 public:
  GpuEngine() : Engine(1, Space::device) {
    const cudaChannelFormatDesc widest = cudaCreateChannelDesc<float4>();
    std::size_t texels = 0;
    TALLY_CUDA(cudaDeviceGetTexture1DLinearMaxWidth(&texels, &widest, index_));
    limits_ = {static_cast<u32>(attribute(cudaDevAttrMultiProcessorCount)),
               static_cast<u64>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
               texels,
               static_cast<u64>(attribute(cudaDevAttrTextureAlignment)),
               static_cast<u64>(attribute(cudaDevAttrMemoryClockRate)),
               static_cast<u64>(attribute(cudaDevAttrGlobalMemoryBusWidth))};
    TALLY_CUDA(cudaEventCreateWithFlags(&ended_, cudaEventDisableTiming));
  }
  ~GpuEngine() override { warn_cuda(cudaEventDestroy(ended_), "destroying an event"); }

  void require_current() const override {
    if (const int now = current(); now != index_) {
      throw InputError("the current device is " + std::to_string(now) + ", and this handle is for device " +
                       std::to_string(index_) + "; call cudaSetDevice first");
    }
  }

  void queue_copy(void* to, Span<const std::byte> from, Stream stream) const override {
    if (from.empty()) return;
    TALLY_CUDA(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyDefault, stream));
    if (!holds_byte(to)) TALLY_CUDA(cudaStreamSynchronize(stream));
  }
  void wait_for_uploads() const override { TALLY_CUDA(cudaStreamSynchronize(nullptr)); }
  void wait() const noexcept override { warn_cuda(cudaEventSynchronize(ended_), "work on the device"); }

  Span<std::byte> allocate(Space space, u64 bytes) override {
    if (space == Space::host || bytes == 0) return Engine::allocate(space, bytes);
    if (bytes > longest_array) throw std::bad_alloc();
    void* block = nullptr;
    const cudaError_t status =
        space == Space::device ? cudaMalloc(&block, bytes) : cudaMallocHost(&block, bytes);
    if (status == cudaErrorMemoryAllocation) {
      // An integrated GPU's memory is the host's, of which CUDA's figure leaves out the page cache.
      if (space == Space::pinned || attribute(cudaDevAttrIntegrated) != 0) throw std::bad_alloc();
      std::size_t available = 0;
      std::size_t total = 0;
      TALLY_CUDA(cudaMemGetInfo(&available, &total));
      throw OutOfMemory("device", bytes, available);
    }
    check_cuda(status, "allocating memory");
    allocated_bytes_ += bytes;
    return {static_cast<std::byte*>(block), bytes};
  }

  void release(Space space, Span<std::byte> block) noexcept override {
    if (space == Space::host || block.empty()) return Engine::release(space, block);
    warn_cuda(space == Space::device ? cudaFree(block.data()) : cudaFreeHost(block.data()), "freeing memory");
  }

  void copy(Space space, std::byte* to, Span<const std::byte> from) override {
    if (space == Space::host || from.empty()) return Engine::copy(space, to, from);
    TALLY_CUDA(cudaDeviceSynchronize());
    queue_copy(to, from, nullptr);
    wait_for_uploads();
  }

 private:
  // It waits even on the stream of the last call: equal handles, such as cudaStreamPerThread, can be
  // different streams.
  void begin(Stream stream) override {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    cudaGraph_t graph = nullptr;
    TALLY_CUDA(cudaStreamGetCaptureInfo(stream, &capture, &id, &graph));
    if (capture == cudaStreamCaptureStatusNone) {
      TALLY_CUDA(cudaStreamWaitEvent(stream, ended_, 0));
      return;
    }
    // Calls on different streams of one graph may run together, so they share no scratch.
    std::shared_ptr<void> token = last_graph_.lock();
    if (!token || last_capture_ != std::pair(id, stream)) token = token_held_by(graph);
    last_capture_ = {id, stream};
    last_graph_ = token;
    // The relaxed mode lets this thread allocate during the capture.
    TALLY_CUDA(cudaThreadExchangeStreamCaptureMode(&other_mode_));
    graph_ = token;
  }

  void end(Stream stream) override {
    TALLY_CUDA(std::exchange(graph_, nullptr) ? cudaThreadExchangeStreamCaptureMode(&other_mode_)
                                              : cudaEventRecord(ended_, stream));
  }

  bool holds(const void* first, u64 bytes) const override {
    return holds_byte(first) && holds_byte(static_cast<const std::byte*>(first) + bytes - 1);
  }

  bool holds_byte(const void* address) const {
    cudaPointerAttributes found{};
    const cudaError_t status = cudaPointerGetAttributes(&found, address);
    if (status == cudaErrorInvalidValue) return false;
    check_cuda(status, "looking up a pointer");
    return found.type == cudaMemoryTypeManaged ||
           (found.type == cudaMemoryTypeDevice && found.device == index_);
  }

  int index_ = current();
  cudaEvent_t ended_ = nullptr;
  std::pair<unsigned long long, Stream> last_capture_;
  std::weak_ptr<void> last_graph_;
  cudaStreamCaptureMode other_mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace

std::shared_ptr<Engine> open_gpu() {
  require_usable();
  return std::make_shared<GpuEngine>();
}

}  // namespace tally::library
