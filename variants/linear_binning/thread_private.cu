// Privatization per thread: each thread that bins has its own array, so it needs no atomics, and a reduction
// follows. The cost is memory. An H100's shared memory holds 14 arrays of 4001 bins, so only 14 threads per
// block bin, and the rest help to clear and reduce. That still beats arrays in device memory, where every
// sample is a random access, so only long grids use those.

#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {
namespace {

constexpr u64 max_scratch_bytes = u64{1} << 30;
constexpr u32 min_shared_arrays = 2;
constexpr u32 run_vectors = 4;  // binning a run takes about as long as loading the next from L2
constexpr u32 runs_ahead = 6;   // prefetching this far hides the latency of device memory
constexpr u32 run_samples = 4 * run_vectors;

// Includes one extra float, because a sample on the top point adds zero to the bin above it.
TALLY_HOST_DEVICE u64 array_floats(Setup setup) { return round_up(setup.bins + 1, 4); }

// Thread `me` of `threads` takes runs of samples in a grid-stride loop. Returns its rejected count.
__device__ u64 bin_into_array(Span<const float> samples, Setup setup, u64 me, u64 threads, float* mine) {
  const float top = setup.top();
  u64 rejected = 0;
  // Without branches, so that locating one sample overlaps adding the one before.
  const auto add = [&](float sample) {
    const bool good = on_grid(sample, top);
    const float x = good ? sample : 0;
    const float fraction = x - truncf(x);
    float* const pair = mine + static_cast<u32>(x);
    const float2 old = {pair[0], pair[1]};
    pair[0] = old.x + (good ? 1 - fraction : 0);
    pair[1] = old.y + fraction;
    rejected += good ? 0 : 1;
  };

  const u64 head = samples.head_size(sizeof(float4) * run_vectors);
  const u64 runs = (samples.size() - head) / run_samples;
  const auto* const vectors = reinterpret_cast<const float4*>(samples.data() + head);
  struct Run {
    float4 vectors[run_vectors];
  };
  const auto load = [&](u64 run) {
    Run loaded{};
#pragma unroll
    for (u32 i = 0; i < run_vectors; ++i) {
      if (run < runs) loaded.vectors[i] = __ldg(vectors + run * run_vectors + i);
    }
    return loaded;
  };
  Run next = load(me);
  for (const u64 run : Strided<u64>{me, threads, runs}) {
    const Run current = next;
    next = load(run + threads);
    if (const u64 later = run + runs_ahead * threads; later < runs) {
      asm volatile("prefetch.global.L2 [%0];"
                   :
                   : "l"(__cvta_generic_to_global(vectors + later * run_vectors)));
    }
#pragma unroll
    for (const float4& vector : current.vectors) for_each_of(vector, add);
  }
  const u64 body = runs * run_samples;
  for (const u64 i : Strided<u64>{me, threads, samples.size() - body}) add(samples[i < head ? i : body + i]);
  return rejected;
}

template <bool InShared>
__global__ void __launch_bounds__(1024)
    bin_and_reduce(Span<const float> samples, Setup setup, u32 arrays, float* scratch, Sums sums) {
  const u64 floats = array_floats(setup);
  float* const block_arrays = InShared ? shared_memory<float>() : scratch + blockIdx.x * floats * arrays;
  for (const u32 i : block_stride(arrays * floats / 4)) reinterpret_cast<float4*>(block_arrays)[i] = {};
  __syncthreads();

  // The threads that bin are spread over the warps, which avoids bank conflicts.
  const u32 me = lane_index() * (blockDim.x / warp_lanes) + threadIdx.x / warp_lanes;
  u64 rejected = 0;
  if (me < arrays) {
    rejected = bin_into_array(samples, setup, u64{blockIdx.x} * arrays + me, u64{gridDim.x} * arrays,
                              block_arrays + me * floats);
  }
  __syncthreads();

  wait_for_previous_kernel();  // which clears the output
  for (const u32 bin : block_stride(setup.bins)) {
    double weight = 0;
#pragma unroll 8
    for (u32 array = 0; array < arrays; ++array) weight += block_arrays[array * floats + bin];
    if (weight != 0) atomicAdd(&sums.bins[bin], weight);
  }
  add_from_warp(sums.rejected, rejected);
}

class ThreadPrivate {
 public:
  ThreadPrivate(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        array_bytes_(array_floats(setup) * sizeof(float)),
        in_shared_(resources.device().shared_bytes / array_bytes_ >= min_shared_arrays),
        arrays_(
            std::clamp<u64>(block_bytes(resources.device()) / array_bytes_, 1, resources.tuning("block"))),
        kernel_(in_shared_ ? bin_and_reduce<true> : bin_and_reduce<false>),
        residency_(kernel_, resources.tuning("block"), in_shared_ ? arrays_ * array_bytes_ : 0,
                   resources.device()) {
    if (in_shared_) return;
    residency_.blocks = std::min<u64>(residency_.blocks, max_scratch_bytes / (arrays_ * array_bytes_));
    scratch_ = resources.buffer<float>(grid_for(capacity).blocks.x * array_floats(setup) * arrays_);
  }

  void operator()(Input input, Output& output, Stream stream) const {
    const Sums sums(output);
    clear_output(sums, stream);
    launch(kernel_, residency_.overlapped(grid_for(input.samples.size())), stream, input.samples, setup_,
           arrays_, scratch_.data(), sums);
  }

 private:
  // The memory that one block's arrays may use.
  u64 block_bytes(const DeviceLimits& device) const {
    return in_shared_ ? device.shared_bytes : max_scratch_bytes / device.multiprocessors;
  }

  Grid grid_for(u64 samples) const { return residency_.grid_for(samples, u64{arrays_} * run_samples); }

  Setup setup_;
  u64 array_bytes_;
  bool in_shared_;
  u32 arrays_;  // per block
  decltype(&bin_and_reduce<true>) kernel_;
  Residency residency_;
  Buffer<float> scratch_;
};

TALLY_VARIANT(ThreadPrivate, .summary = "One private array per GPU thread, then a reduction",
              .sums = Summing::float32, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::linear_binning
