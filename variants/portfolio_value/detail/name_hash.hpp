// The arithmetic of the perfect hash of names. The library installs this file for lookup.cuh, so it is plain
// C++17, and has a guard that holds for both copies.
#ifndef TALLYBENCH_NAME_HASH_HPP
#define TALLYBENCH_NAME_HASH_HPP

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define TALLYBENCH_HOST_DEVICE __host__ __device__
#else
#define TALLYBENCH_HOST_DEVICE
#endif

namespace tallybench::detail {

// The high bits are the best mixed. Every step is invertible, so names of one word never collide.
template <std::size_t Words>
TALLYBENCH_HOST_DEVICE std::uint64_t hash_name(const std::uint64_t (&words)[Words], std::uint64_t seed) {
  std::uint64_t state = seed;
  for (const std::uint64_t word : words) {
    state = (state ^ word) * 0x9E3779B97F4A7C15;
    state = (state ^ state >> 32) * 0xD6E8FEB86659FD93;
  }
  return state;
}

TALLYBENCH_HOST_DEVICE constexpr std::uint32_t high_half(std::uint64_t hash) {
  return static_cast<std::uint32_t>(hash >> 32);
}

// Maps 32 random bits onto [0, count) by multiply and shift, with no division.
TALLYBENCH_HOST_DEVICE constexpr std::uint32_t scale(std::uint32_t bits, std::uint32_t count) {
  return high_half(std::uint64_t{bits} * count);
}

// A name's hash picks a bucket, and the bucket's pilot then picks the name's slot.
struct PerfectHash {
  std::uint64_t seed = 0;
  std::uint32_t buckets = 0;
  std::uint32_t slots = 0;

  TALLYBENCH_HOST_DEVICE std::uint32_t bucket_of(std::uint64_t hash) const {
    return scale(high_half(hash), buckets);
  }
  TALLYBENCH_HOST_DEVICE std::uint32_t slot_of(std::uint64_t hash, std::uint32_t pilot) const {
    return scale((static_cast<std::uint32_t>(hash) ^ (high_half(hash) + pilot)) * 0x9E3779B1U, slots);
  }
};

}  // namespace tallybench::detail

#endif
