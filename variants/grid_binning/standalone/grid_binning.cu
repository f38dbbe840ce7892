// Cloud-in-cell on a GPU, with the same bits on every run: a weighted point is shared among the 2, 4 or 8
// grid points around it. Float atomics round differently in every order, so this sums in fixed point. A first
// pass finds the heaviest weight near each cell, which sets that cell's scale, so weights may have any range.
//
// Run:    nvcc grid_binning.cu && ./a.out      (define NO_MAIN to include it in your own program)
// Limits: up to 2^30 cells, with 32 bytes of scratch each, and fewer than 2^31 points. A share is rounded to
//         2^-64 of its cell's heaviest weight. It is slower where many points share a cell.
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#define RETURN_IF_FAILED(call)                                  \
  if (const cudaError_t status = (call); status != cudaSuccess) \
  return std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)), status

namespace cloud_in_cell {

using u64 = unsigned long long;

struct Grid {
  int dims;  // 1 to 3; the last axis runs fastest
  unsigned size[3];
  double low[3], high[3];  // the first and last grid points. On a periodic grid, `high` is the first again
  bool periodic;
};

// Number i of a column is at first[i * stride]. Without weights, every weight is 1.
template <class T>
struct Column {
  const T* first;
  size_t stride;
};
template <class T>
struct Points {
  size_t count;
  Column<T> coordinates[3], weights;
};

struct alignas(32) Cell {
  u64 high, low;      // its sum is high + low / 2^32, times 2^(exponent - bias - 32)
  unsigned exponent;  // of the heaviest weight near it, plus `bias`
};
constexpr int bias = 1100;

// Each point has one thread per corner, so that neighbouring lanes reach neighbouring cells.
template <class T, bool sums>
__global__ void add_points(Grid grid, Points<T> points, Cell* cells, u64* rejected) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x, i = thread >> grid.dims;
  if (i >= points.count) return;
  const unsigned corner = thread & ((1 << grid.dims) - 1);
  const double weight = points.weights.first ? points.weights.first[i * points.weights.stride] : 1;
  bool valid = isfinite(weight), near = weight != 0;
  double share = 1;
  unsigned cell = 0;
#pragma unroll
  for (int a = 0; a < 3; ++a) {
    if (a == grid.dims) break;
    const double x = points.coordinates[a].first[i * points.coordinates[a].stride];
    const double width = grid.high[a] - grid.low[a], steps = grid.size[a] - !grid.periodic;
    double offset = x - grid.low[a], scale = width == 0 ? 0 : steps / width;
    if (width != 0 && width * scale < steps)
      scale = nextafter(scale, 1e308);  // so that `high` reaches the top
    if (grid.periodic && !(x >= grid.low[a] && x < grid.high[a])) offset = fmod(offset, width);
    valid &= grid.periodic ? isfinite(x) : x >= grid.low[a] && x <= grid.high[a];
    const double top = grid.periodic ? nextafter(steps, 0.0) : steps;
    const double place = fmin((offset < 0 ? offset + width : offset) * scale, top),
                 fraction = place - floor(place);
    const unsigned above = corner >> (grid.dims - 1 - a) & 1, index = unsigned(place) + above;
    cell = cell * grid.size[a] + (index == grid.size[a] ? 0 : index);
    share *= above ? fraction : 1 - fraction;
    near &= !above || fraction != 0;
  }
  if (!valid && sums && corner == 0) atomicAdd(rejected, 1);
  if (!valid || !near) return;
  if (sums) {
    const double scaled = share * ldexp(weight, 32 + bias - int(cells[cell].exponent)), whole = rint(scaled);
    atomicAdd(&cells[cell].high, u64(__double2ll_rn(whole)));
    atomicAdd(&cells[cell].low, u64(__double2ll_rn((scaled - whole) * 0x1p32)));
  } else if (const unsigned exponent = ilogb(weight) + 1 + bias; __ldcg(&cells[cell].exponent) < exponent) {
    atomicMax(&cells[cell].exponent, exponent);
  }
}

static __global__ void to_doubles(const Cell* cells, size_t count, double* bins) {
  const size_t k = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (k >= count) return;
  const double sum = double((long long)cells[k].high) + double((long long)cells[k].low) * 0x1p-32;
  bins[k] = ldexp(sum, int(cells[k].exponent) - bias - 32);
}

// Writes every bin, and the number of points that are off the grid or have a number that is not finite. All
// pointers are to device memory, and `scratch` has a Cell for each bin.
template <class T>
cudaError_t grid_binning(const Grid& grid, const Points<T>& points, Cell* scratch, double* bins,
                         u64* rejected, cudaStream_t stream) {
  double cells = 1;
  for (int a = 0; a < std::min(grid.dims, 3); ++a) cells *= grid.size[a] < 2 ? 0 : grid.size[a];
  if (grid.dims > 3 || cells < 2 || cells > 1 << 30 || points.count >> 31 != 0) return cudaErrorInvalidValue;
  RETURN_IF_FAILED(cudaMemsetAsync(scratch, 0, size_t(cells) * sizeof(Cell), stream));
  RETURN_IF_FAILED(cudaMemsetAsync(rejected, 0, sizeof *rejected, stream));
  const size_t blocks = (points.count << grid.dims) / 256 + 1;
  add_points<T, false><<<blocks, 256, 0, stream>>>(grid, points, scratch, rejected);
  RETURN_IF_FAILED(cudaGetLastError());
  add_points<T, true><<<blocks, 256, 0, stream>>>(grid, points, scratch, rejected);
  RETURN_IF_FAILED(cudaGetLastError());
  to_doubles<<<size_t(cells) / 256 + 1, 256, 0, stream>>>(scratch, size_t(cells), bins);
  return cudaGetLastError();
}

}  // namespace cloud_in_cell

#ifndef NO_MAIN
int main() {
  using namespace cloud_in_cell;
  constexpr unsigned count = 1'000'001, side = 128, cells = side * side;
  const Grid grid{2, {side, side}, {0, 0}, {side, side}, true};
  std::vector<float> rows;  // x, y and weight
  std::vector<double> want(cells), got(cells);
  for (unsigned i = 0; i < count; ++i) {
    const float x = 64 + 63.9 * std::sin(i), y = 64 + 63.9 * std::cos(0.7 * i), weight = 1 + i % 5;
    rows.insert(rows.end(), {x, y, weight});
    for (const unsigned u : {unsigned(x), unsigned(x) + 1}) {
      for (const unsigned v : {unsigned(y), unsigned(y) + 1})
        want[u % side * side + v % side] +=
            weight * (1 - std::abs(double{x} - u)) * (1 - std::abs(double{y} - v));
    }
  }
  float* input = nullptr;
  Cell* scratch = nullptr;
  double* bins = nullptr;
  u64 *rejected = nullptr, got_rejected = 0;
  RETURN_IF_FAILED(cudaMalloc(&input, rows.size() * sizeof(float)));
  RETURN_IF_FAILED(cudaMalloc(&scratch, cells * sizeof(Cell)));
  RETURN_IF_FAILED(cudaMalloc(&bins, cells * sizeof(double)));
  RETURN_IF_FAILED(cudaMalloc(&rejected, sizeof *rejected));
  RETURN_IF_FAILED(cudaMemcpy(input, rows.data(), rows.size() * sizeof(float), cudaMemcpyHostToDevice));
  const Points<float> points{count, {{input, 3}, {input + 1, 3}}, {input + 2, 3}};
  RETURN_IF_FAILED(grid_binning(grid, points, scratch, bins, rejected, nullptr));
  RETURN_IF_FAILED(cudaMemcpy(got.data(), bins, cells * sizeof(double), cudaMemcpyDeviceToHost));
  RETURN_IF_FAILED(cudaMemcpy(&got_rejected, rejected, sizeof *rejected, cudaMemcpyDeviceToHost));
  bool right = got_rejected == 0;
  for (unsigned k = 0; k < cells; ++k) right &= std::abs(got[k] - want[k]) <= 1e-9 * want[k];
  std::printf("cell (64, 64): %.3f, %s\n", got[64 * side + 64], right ? "right" : "WRONG");
  for (void* memory : {(void*)input, (void*)scratch, (void*)bins, (void*)rejected})
    RETURN_IF_FAILED(cudaFree(memory));
  return right ? 0 : 1;
}
#endif
