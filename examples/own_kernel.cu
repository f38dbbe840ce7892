// A kernel of your own looks prices up in a table, and the library bins them, all on one stream.

#include <cstdio>
#include <cstdlib>
#include <tallybench/lookup.cuh>

namespace {

using Name = tallybench::Name<8>;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

void check(tallybench_status status) {
  if (status == TALLYBENCH_OK) return;
  std::fprintf(stderr, "%s\n", tallybench_last_error());
  std::exit(status == TALLYBENCH_NO_DEVICE ? 77 : EXIT_FAILURE);
}

Name name(const char* text) {
  Name padded;
  check(tallybench_name_pad(text, &padded, sizeof padded));
  return padded;
}

constexpr int trade_count = 4;
constexpr int bin_count = 4;

struct Data {
  Name trades[trade_count];
  float prices[trade_count];
  double bins[bin_count];
  std::uint64_t rejected;
};

// An unknown name gets a price off the grid.
__global__ void look_up(tallybench::TableView table, const Name* trades, float* prices) {
  const tallybench::Found found = tallybench::find(table, trades[threadIdx.x]);
  prices[threadIdx.x] = found.found ? static_cast<float>(found.quote.price) : -1;
}

}  // namespace

int main() {
  tallybench_context* context = nullptr;
  check(tallybench_context_create_cuda(&context));

  const Name listed[] = {name("AAPL"), name("MSFT")};
  const tallybench_quote quotes[] = {{1.25, 0}, {3, 0}};
  tallybench_table* table = nullptr;
  tallybench::TableView view;
  check(tallybench_table_create(context, listed, sizeof(Name), quotes, 2, &table));
  check(tallybench_table_get_view(table, &view));

  Data host = {{name("MSFT"), name("AAPL"), name("UNKNOWN"), name("MSFT")}, {}, {}, 0};
  Data* device = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&device, sizeof host));
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  check(cudaMemcpyAsync(device, &host, sizeof host, cudaMemcpyHostToDevice, stream));
  look_up<<<1, trade_count, 0, stream>>>(view, device->trades, device->prices);
  check(cudaGetLastError());
  check(tallybench_linear_binning(context, device->prices, trade_count, device->bins, bin_count,
                                  &device->rejected, stream));
  check(cudaMemcpyAsync(&host, device, sizeof host, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));

  check(cudaStreamDestroy(stream));
  check(cudaFree(device));
  tallybench_table_destroy(table);
  tallybench_context_destroy(context);

  for (int bin = 0; bin < bin_count; ++bin) std::printf("price %d: %g\n", bin, host.bins[bin]);
  const bool right = host.bins[1] == 0.75 && host.bins[2] == 0.25 && host.bins[3] == 2 && host.rejected == 1;
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
