// The library peer: thrust::find_if over the offsets, with the naive comparison as its predicate. To exit
// early, Thrust searches a million offsets at a time, and synchronises after each.

#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/iterator/counting_iterator.h>

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

struct MatchesAt {
  Bytes text;
  Bytes needle;

  __host__ __device__ bool operator()(i64 start) const { return matches_at(text, needle, start); }
};

// Keeps Thrust's one temporary between calls, which spares it a cudaMalloc for each million offsets.
struct Workspace {
  using value_type = char;

  Buffer<char> storage;
  bool in_use = false;

  char* allocate(std::ptrdiff_t bytes) {
    if (std::exchange(in_use, true)) throw std::logic_error("Thrust asked for two temporaries at once");
    if (static_cast<u64>(bytes) > storage.size()) storage.resize(bytes);
    return storage.data();
  }
  void deallocate(char* /*block*/, std::size_t /*bytes*/) { in_use = false; }
};

class ThrustFind {
 public:
  ThrustFind(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(upload(setup.needle, resources)), workspace_{resources.buffer<char>(u64{256} << 10)} {}

  void operator()(Input input, Output& output, Stream stream) {
    const thrust::counting_iterator<i64> first(0);
    const auto last = first + static_cast<i64>(count_starts(input.text, needle_.span()));
    const auto found = thrust::find_if(thrust::cuda::par_nosync(workspace_).on(stream), first, last,
                                       MatchesAt{input.text, needle_.span()});
    reset(output.offset.span(), found == last ? not_found : found - first, stream);
  }

 private:
  Buffer<u8> needle_;
  Workspace workspace_;
};

TALLY_VARIANT(ThrustFind, .summary = "thrust::find_if over the offsets", .role = Role::peer,
              .reproducible = true, .uses_host = true);

}  // namespace
}  // namespace tally::find_first
