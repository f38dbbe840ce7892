// Linear binning (cloud-in-cell) on a GPU: a sample k + f adds 1 - f to bin k and f to bin k + 1.
// Each block fills a private table in shared memory (privatization). It sums in fixed point, because shared
// atomics are native only for 32-bit integers, and because integer sums are exact in any order.
//
// Run:    nvcc linear_binning.cu && ./a.out      (define NO_MAIN to include it in your own program)
// Limits: 2 to 2^24 bins, and fewer than 2^40 samples. Fractions are rounded to 2^-24. It is slower where a
//         warp's samples share a bin, and for bins that do not fit in shared memory at 8 bytes each.
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#define RETURN_IF_FAILED(call)                                  \
  if (const cudaError_t status = (call); status != cudaSuccess) \
  return std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)), status

namespace binning {

using u64 = unsigned long long;
constexpr unsigned block_threads = 1024;
constexpr unsigned one = 1 << 24;  // 1.0 in fixed point

static __global__ void __launch_bounds__(block_threads)
    add_samples(const float* samples, size_t count, float top, unsigned table_bins, u64* sums,
                u64* rejected) {
  // table[k] counts the samples in [k, k + 1), and fractions[k] is the weight they pass on to bin k + 1.
  extern __shared__ int table[];
  unsigned* const fractions = reinterpret_cast<unsigned*>(table + table_bins);
  for (unsigned i = threadIdx.x; i < 2 * table_bins; i += block_threads) table[i] = 0;
  __syncthreads();

  unsigned off_grid = 0;
  const float table_top = table_bins - 1;  // its fraction is 0, so nothing passes beyond the table
  const auto add = [&](float sample) {
    const u64 fixed = __float2ull_rn(sample * one);
    const unsigned bin = fixed / one, fraction = fixed % one;
    // Floats from +0 up are ordered as their bits are. Negative ones and NaN have larger bits.
    if (__float_as_uint(sample) <= __float_as_uint(table_top)) {
      atomicAdd(&table[bin], 1);
      if (atomicAdd(&fractions[bin], fraction) > ~fraction) {  // it wrapped: carry 2^32 / one whole samples
        atomicAdd(&table[bin], -256);
        atomicAdd(&table[bin + 1], 256);
      }
    } else if (sample >= 0 && sample <= top) {
      atomicAdd(&sums[bin], u64{one - fraction});
      if (fraction != 0) atomicAdd(&sums[bin + 1], u64{fraction});
    } else {
      ++off_grid;
    }
  };

  // A grid-stride loop of 16-byte loads, each issued one step early. The unaligned ends are read singly.
  const size_t thread = size_t{blockIdx.x} * block_threads + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * block_threads;
  const size_t head = min(count, -reinterpret_cast<uintptr_t>(samples) % 16 / 4);
  const size_t vectors = (count - head) / 4;
  const float4* const body = reinterpret_cast<const float4*>(samples + head);
  float4 next = thread < vectors ? __ldg(body + thread) : float4{};
  for (size_t i = thread; i < vectors; i += stride) {
    const float four[] = {next.x, next.y, next.z, next.w};
    if (i + stride < vectors) next = __ldg(body + i + stride);
    for (const float sample : four) add(sample);
  }
  if (thread < count - 4 * vectors) add(samples[thread < head ? thread : thread + 4 * vectors]);
  __syncthreads();

  for (unsigned k = threadIdx.x; k < table_bins; k += block_threads) {
    const u64 weight = u64(table[k]) * one - fractions[k] + (k > 0 ? fractions[k - 1] : 0);
    if (weight != 0) atomicAdd(&sums[k], weight);
  }
  if (off_grid != 0) atomicAdd(rejected, u64{off_grid});
}

static __global__ void to_doubles(u64* sums, unsigned bins) {
  const unsigned k = blockIdx.x * block_threads + threadIdx.x;
  if (k < bins) sums[k] = __double_as_longlong(static_cast<double>(sums[k]) / one);
}

// Writes weights[0 .. bins), and the number of samples that are NaN or outside [0, bins - 1].
// All pointers are to device memory.
inline cudaError_t linear_binning(const float* samples, size_t count, unsigned bins, double* weights,
                                  u64* rejected, cudaStream_t stream) {
  if (bins < 2 || bins > one || count >> 40 != 0) return cudaErrorInvalidValue;
  int device = 0, sms = 0, room = 0, per_sm = 0;
  RETURN_IF_FAILED(cudaGetDevice(&device));
  RETURN_IF_FAILED(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  RETURN_IF_FAILED(cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  RETURN_IF_FAILED(cudaFuncSetAttribute(add_samples, cudaFuncAttributeMaxDynamicSharedMemorySize, room));
  const unsigned table_bins = std::min<unsigned>(bins, room / 8), shared = 8 * table_bins;
  RETURN_IF_FAILED(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, add_samples, block_threads, shared));
  // Fill the device, but give a block enough samples to repay its merge, and too few to overflow a count.
  const size_t blocks = std::max(std::min(static_cast<size_t>(sms) * per_sm, count >> 14), (count >> 30) + 1);

  u64* const sums = reinterpret_cast<u64*>(weights);  // the output holds fixed point until the last kernel
  RETURN_IF_FAILED(cudaMemsetAsync(sums, 0, bins * sizeof(u64), stream));
  RETURN_IF_FAILED(cudaMemsetAsync(rejected, 0, sizeof(u64), stream));
  add_samples<<<blocks, block_threads, shared, stream>>>(samples, count, bins - 1, table_bins, sums,
                                                         rejected);
  RETURN_IF_FAILED(cudaGetLastError());
  to_doubles<<<(bins - 1) / block_threads + 1, block_threads, 0, stream>>>(sums, bins);
  return cudaGetLastError();
}

}  // namespace binning

#ifndef NO_MAIN
int main() {
  constexpr unsigned count = 10'000'001, bins = 4001;
  std::vector<float> samples(count);
  std::vector<double> want(bins + 1), got(bins);
  binning::u64 want_rejected = 0, got_rejected = 0, *rejected = nullptr;
  for (unsigned i = 0; i < count; ++i) {
    const double x = samples[i] = 2000 + 2001 * std::sin(i);
    if (x < 0 || x > bins - 1) {
      ++want_rejected;
    } else {
      want[size_t(x)] += 1 - (x - std::floor(x));
      want[size_t(x) + 1] += x - std::floor(x);
    }
  }
  float* input = nullptr;
  double* weights = nullptr;
  RETURN_IF_FAILED(cudaMalloc(&input, (count + 1) * sizeof(float)));
  RETURN_IF_FAILED(cudaMalloc(&weights, bins * sizeof(double)));
  RETURN_IF_FAILED(cudaMalloc(&rejected, sizeof *rejected));
  RETURN_IF_FAILED(cudaMemcpy(input + 1, samples.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  RETURN_IF_FAILED(binning::linear_binning(input + 1, count, bins, weights, rejected, nullptr));
  RETURN_IF_FAILED(cudaMemcpy(got.data(), weights, bins * sizeof(double), cudaMemcpyDeviceToHost));
  RETURN_IF_FAILED(cudaMemcpy(&got_rejected, rejected, sizeof *rejected, cudaMemcpyDeviceToHost));
  bool right = got_rejected == want_rejected;
  for (unsigned k = 0; k < bins; ++k) right &= std::abs(got[k] - want[k]) <= 1e-7 * want[k];
  std::printf("bin 100: %.3f, rejected: %llu, %s\n", got[100], got_rejected, right ? "right" : "WRONG");
  for (void* memory : {(void*)input, (void*)weights, (void*)rejected}) RETURN_IF_FAILED(cudaFree(memory));
  return right ? 0 : 1;
}
#endif
