#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/threads.cuh"
#include "library/tests/gpu_tools.hpp"

namespace tally::library {
namespace {

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

__global__ void find_each(tallybench::TableView table, const char* texts, u64 length, u64 count,
                          tallybench::Found* found) {
  for (const u64 i : grid_stride(count)) found[i] = tallybench::find(table, texts + i * length, length);
}

class CudaTools final : public GpuTools {
 public:
  CudaTools() { gpu_tools = this; }

  Stream create_stream() const override {
    Stream stream = nullptr;
    TALLY_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
  }
  void destroy_stream(Stream stream) const override { TALLY_CUDA(cudaStreamDestroy(stream)); }
  void wait(Stream stream) const override { TALLY_CUDA(cudaStreamSynchronize(stream)); }

  bool idle(Stream stream) const override {
    const cudaError_t status = cudaStreamQuery(stream);
    if (status != cudaErrorNotReady) check_cuda(status, "work on the device");
    return status == cudaSuccess;
  }

  void fill_late(void* bytes, u64 count, char value, Stream stream) const override {
    launch(spin, {1, 1}, stream, 1'500'000'000);
    TALLY_CUDA(cudaMemsetAsync(bytes, value, count, stream));
  }

  void capture_and_launch_twice(Stream stream, const std::function<void()>& work) const override {
    cudaGraph_t graph = nullptr;
    TALLY_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    TALLY_CUDA(cudaStreamEndCapture(stream, &graph));
    cudaGraphExec_t executable = nullptr;
    TALLY_CUDA(cudaGraphInstantiate(&executable, graph, 0));
    TALLY_CUDA(cudaGraphDestroy(graph));
    for (int n = 0; n < 2; ++n) TALLY_CUDA(cudaGraphLaunch(executable, stream));
    TALLY_CUDA(cudaGraphExecDestroy(executable));
  }

  void find(const tallybench::TableView& table, const char* texts, u64 length, u64 count,
            tallybench::Found* found, Stream stream) const override {
    launch(find_each, grid_over(count), stream, table, texts, length, count, found);
  }
};

const CudaTools tools;

}  // namespace
}  // namespace tally::library
