// The engine for the GPU that is current when a handle is made.

#include <optional>

#include "harness/feeds/pinned_ring.hpp"
#include "harness/machine/architecture.hpp"
#include "library/scratch.cuh"
#include "library/status.hpp"

namespace tally::library {
namespace {

// It loads only if the champions' kernels do.
__global__ void probe() {}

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

class GpuEngine final : public Engine {
 public:
  GpuEngine(int threads, const std::shared_ptr<Scratch>& scratch)
      : Engine(threads, Space::device, scratch), scratch_(*scratch) {
    TALLY_CUDA(cudaEventCreateWithFlags(&ended_, cudaEventDisableTiming));
  }
  ~GpuEngine() override {
    warn_cuda(cudaEventSynchronize(ended_), "work on the device");
    warn_cuda(cudaEventDestroy(ended_), "destroying an event");
  }

  // The caller reads a mid-sized output sooner after our own copy from pinned memory than after CUDA's.
  void copy_out(void* to, Span<const std::byte> from) override {
    constexpr u64 shortest = 64 << 10;
    constexpr u64 longest = 4 << 20;
    must_wait_ |= !from.empty() && is_on_host(to);
    if (from.size() < shortest || from.size() > longest ||
        attributes_of(to).type != cudaMemoryTypeUnregistered)
      return Engine::copy_out(to, from);
    if (!bounce_) bounce_ = allocate_now(Space::pinned, longest);
    Engine::copy_out(bounce_.get(), from);
    TALLY_CUDA(cudaStreamSynchronize(stream_));
    std::memcpy(to, bounce_.get(), from.size());
  }

  void* keep(Memory host) override {
    if (host.bytes().empty()) return nullptr;
    std::byte* const there = kept_.emplace_back(allocate_now(Space::device, host.bytes().size())).get();
    upload(there, host.bytes());
    return there;
  }

  bool is_on_host(const void* address) const override { return owner_of(address) == host; }

  void refuse_capture(const char* what) const override {
    if (captured_) throw Unavailable(std::string(what) + " cannot be captured into a graph");
  }

  void require_current() const override {
    if (const int now = current_device(); now != index_) {
      throw InputError("the current device is " + std::to_string(now) + ", and this handle is for device " +
                       std::to_string(index_) + "; call cudaSetDevice first");
    }
  }

 private:
  static constexpr int host = -1;

  // An array in host memory, and its copy on the device.
  struct Staged {
    const void* input;  // one of these two is null
    void* output;
    Memory there;
  };

  void begin(Stream stream) override {
    require_current();
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TALLY_CUDA(cudaStreamIsCapturing(stream, &capture));
    captured_ = capture != cudaStreamCaptureStatusNone;
    stream_ = stream;
    must_wait_ = false;
    if (!captured_) follow_last_call();
    scratch_.begin_call(stream, captured_);
  }

  // Equal handles, such as cudaStreamPerThread, can be different streams, but equal ids cannot.
  void follow_last_call() {
    unsigned long long id = 0;
    TALLY_CUDA(cudaStreamGetId(stream_, &id));
    if (last_stream_ != id) TALLY_CUDA(cudaStreamWaitEvent(stream_, ended_, 0));
    last_stream_ = id;
  }

  void end(bool succeeded) override {
    for (const Staged& array : std::exchange(staged_, {})) {
      if (succeeded && array.output != nullptr) copy_out(array.output, array.there.bytes());
    }
    if (!captured_) TALLY_CUDA(cudaEventRecord(ended_, stream_));
    if (must_wait_) TALLY_CUDA(cudaStreamSynchronize(stream_));
  }

  const void* stage_input(const char* name, const void* data, u64 bytes) override {
    if (!needs_copy(name, data, bytes)) return data;
    for (const Staged& array : staged_) {
      if (array.input == data && array.there.bytes().size() >= bytes) return array.there.bytes().data();
    }
    std::byte* const there = stage(data, nullptr, bytes);
    upload(there, {static_cast<const std::byte*>(data), bytes});
    return there;
  }

  void* stage_output(const char* name, void* data, u64 bytes) override {
    return needs_copy(name, data, bytes) ? stage(nullptr, data, bytes) : data;
  }

  std::byte* stage(const void* input, void* output, u64 bytes) {
    refuse_capture("a call with an array in host memory");
    staged_.push_back({input, output, resources().buffer<std::byte>(bytes)});
    return staged_.back().there.bytes().data();
  }

  // CUDA copies pageable memory on one thread, at a fraction of the link's speed.
  void upload(std::byte* to, Span<const std::byte> from) {
    constexpr u64 shortest_for_ring = u64{4} << 20;
    must_wait_ = true;
    if (from.size() < shortest_for_ring || attributes_of(from.data()).type == cudaMemoryTypeHost)
      return scratch_.copy(Space::device, to, from);
    if (!ring_) ring_.emplace(threads(), longest_array);
    ring_->follow(stream_);
    ring_->upload({to, from.size()}, [&](u64 offset, Span<std::byte> part) {
      std::memcpy(part.data(), &from[offset], part.size());
    });
    ring_->join(stream_);
  }

  // A kernel that touched any other memory would ruin the caller's whole CUDA context.
  bool needs_copy(const char* name, const void* data, u64 bytes) const {
    const int owner = owner_of(data);
    if (owner == host) return true;
    if (owner != index_ || owner_of(static_cast<const std::byte*>(data) + bytes - 1) != index_)
      throw InputError(std::string(name) + " is not in the memory of the current device, nor of the host");
    return false;
  }

  int owner_of(const void* address) const {
    const cudaPointerAttributes found = attributes_of(address);
    return found.type == cudaMemoryTypeManaged  ? index_
           : found.type == cudaMemoryTypeDevice ? found.device
                                                : host;
  }

  static cudaPointerAttributes attributes_of(const void* address) {
    cudaPointerAttributes found{};
    const cudaError_t status = cudaPointerGetAttributes(&found, address);
    if (status != cudaErrorInvalidValue) check_cuda(status, "looking up a pointer");
    return found;
  }

  Scratch& scratch_;
  int index_ = current_device();
  cudaEvent_t ended_ = nullptr;
  std::optional<unsigned long long> last_stream_;
  std::vector<Allocation> kept_;
  std::optional<PinnedRing> ring_;
  Allocation bounce_;
  // Of the current call.
  Stream stream_ = nullptr;
  bool captured_ = false;
  bool must_wait_ = false;
  std::vector<Staged> staged_;
};

}  // namespace

void exchange_device(int device, int& before) {
  if (cudaGetDevice(&before) != cudaSuccess) require_usable();
  if (device >= 0 && device != before) TALLY_CUDA(cudaSetDevice(device));
}

std::unique_ptr<Engine> open_gpu(int threads) {
  require_usable();
  return std::make_unique<GpuEngine>(threads, std::make_shared<Scratch>());
}

}  // namespace tally::library
