// Rabin-Karp with a polynomial hash modulo 2^32, which a warp rolls along coalesced rows: each lane rolls it
// over its own 16 bytes as if from zero, and a scan across the warp adds what came before. It costs about
// eight instructions per byte for any needle, and windows that nearly match cost no more than others. Only a
// needle that is made to collide, as with Thue-Morse blocks, has many false matches to compare.
#pragma once

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {

inline constexpr u32 compared_per_step = 4 * warp_lanes;

// Whether the needle is at `start`. The whole warp calls it, and it calls `on_step()` for each step.
template <class OnStep>
__device__ bool warp_matches(Bytes text, Bytes needle, u64 start, const OnStep& on_step) {
  const auto length = static_cast<u32>(needle.size());
  for (u32 first = 0; first < length; first += compared_per_step) {
    on_step();
    u32 differences = 0;
#pragma unroll
    for (u32 part = 0; part < compared_per_step; part += warp_lanes) {
      const u32 i = first + part + lane_index();
      if (i < length) differences |= __ldg(&text[start + i]) ^ __ldg(&needle[i]);
    }
    if (__any_sync(all_lanes, differences != 0) != 0) return false;
  }
  return true;
}

class RollingHash {
 public:
  explicit RollingHash(Bytes needle) : leaving_(0 - power(needle.size())) {
    for (const u8 byte : needle) wanted_ = wanted_ * base + byte;
  }

  // Lowers `lowest` to the first match at or after `from`, or to an earlier one. The whole grid calls it.
  __device__ void search(Bytes text, Bytes needle, u64 from, u64* lowest) const {
    const auto starts = static_cast<i64>(count_starts(text, needle));
    const i64 begin = first_row(text) + static_cast<i64>((from - first_row(text)) / row_bytes * row_bytes);
    // A share's first hash costs a needle's length. Longer shares would run far past an early match.
    constexpr u64 longest_share = 32 << 10;
    const u64 warps = whole_grid().warps();
    const u64 left = max(starts - begin, i64{1});
    const u64 even = ceil_div(left, warps * ceil_div(left, warps * max(longest_share, 8 * needle.size())));
    const auto share = static_cast<i64>(round_up(max(even, needle.size()), row_bytes));
    for (i64 first = begin + share * (whole_grid().thread() / warp_lanes); first < starts;
         first += share * static_cast<i64>(warps)) {
      if (__any_sync(all_lanes, static_cast<u64>(max(first, i64{0})) >= load_fresh(lowest)) != 0) return;
      const u64 found = search_share(text, needle, first, min(first + share, starts));
      if (found != not_found && lane_index() == 0) atomic_min(lowest, found);
    }
  }

 private:
  static constexpr u32 base = 0x9E3779B5;

  TALLY_HOST_DEVICE static constexpr u32 power(u64 exponent) {
    u32 result = 1;
    for (u32 square = base; exponent != 0; exponent /= 2, square *= square)
      result *= exponent % 2 == 1 ? square : 1;
    return result;
  }
  template <u32 Exponent>
  static constexpr u32 power_of = power(Exponent);

  // The hash of a window, with zeros for bytes before the text.
  __device__ static u32 hash_at(Bytes text, i64 start, u32 length) {
    u32 sum = 0;
    u32 weight = power(lane_index());
#pragma unroll 4
    for (u32 back = lane_index(); back < length; back += warp_lanes, weight *= power_of<warp_lanes>) {
      if (const i64 at = start + (length - 1 - back); at >= 0) sum += weight * __ldg(&text[at]);
    }
    return warp_sum(sum);
  }

  // A lane's bytes that leave the window, and the aligned words around those that enter it.
  struct Loaded {
    uint4 out;
    u32 in[5];
  };

  // Returns the first match in [first, last). `first` is the start of a row.
  __device__ u64 search_share(Bytes text, Bytes needle, i64 first, i64 last) const {
    const auto length = static_cast<u32>(needle.size());
    const auto rows = static_cast<u32>(ceil_div(last - first, row_bytes));
    const i64 mine = first + i64{lane_index()} * chunk_bytes;
    const u8* const address = text.data() + mine;
    const u32 whole_words = length / 4 * 4;
    const auto inner_rows = static_cast<u32>(
        min(text.slice(first + whole_words + 4, text.size()).size() / row_bytes, first < 0 ? 0 : u64{rows}));
    const auto load = [&](u32 row) {
      const u32 offset = row * row_bytes;
      Loaded loaded;
      if (row < inner_rows) {
        loaded.out = __ldg(reinterpret_cast<const uint4*>(address + offset));
#pragma unroll
        for (u32 i = 0; i < 5; ++i)
          loaded.in[i] = __ldg(reinterpret_cast<const u32*>(address + (offset + whole_words)) + i);
        // One row in flight is too little to hide the memory's latency.
        if (constexpr u32 ahead = 3; row + ahead < inner_rows)
          asm volatile("prefetch.global.L2 [%0];"
                       :
                       : "l"(address + (offset + whole_words + ahead * row_bytes)));
      } else {
        loaded.out = load_padded(text, mine + offset);
#pragma unroll
        for (u32 i = 0; i < 5; ++i)
          loaded.in[i] = load_padded_word(text, mine + offset + whole_words + i64{4} * i, {});
      }
      return loaded;
    };
    Loaded next = load(0);
    const u32 lane_weight = power(u64{lane_index()} * chunk_bytes);
    u32 at_row = hash_at(text, first, length);
    for (u32 row = 0; row < rows; ++row) {
      const u32 outs[] = {next.out.x, next.out.y, next.out.z, next.out.w};
      u32 ins[4];
#pragma unroll
      for (u32 i = 0; i < 4; ++i) ins[i] = __funnelshift_r(next.in[i], next.in[i + 1], 8 * length);
      if (row + 1 < rows) next = load(row + 1);
      u32 rolled[chunk_bytes + 1] = {};
#pragma unroll
      for (u32 i = 0; i < chunk_bytes; ++i) {
        const auto byte_of = [&](const u32* words) { return __byte_perm(words[i / 4], 0, 0x4440 + i % 4); };
        rolled[i + 1] = rolled[i] * base + (byte_of(outs) * leaving_ + byte_of(ins));
      }
      u32 through = rolled[chunk_bytes];
#pragma unroll
      for (u32 distance = 1, weight = power_of<chunk_bytes>; distance < warp_lanes;
           distance *= 2, weight *= weight) {
        const u32 below = __shfl_up_sync(all_lanes, through, distance);
        if (lane_index() >= distance) through += below * weight;
      }
      const u32 before = from_lane_below(through);  // the first lane gets the whole row's
      u32 at_lane = at_row * lane_weight + (lane_index() == 0 ? 0 : before);
      at_row = at_row * power_of<row_bytes> + __shfl_sync(all_lanes, before, 0);

      const auto for_each_test = [&](const auto& visit) {
#pragma unroll
        for (u32 i = 0, weight = 1; i < chunk_bytes; ++i, weight *= base)
          visit(i, at_lane * weight + rolled[i] == wanted_);
      };
      bool any = false;
      for_each_test([&](u32, bool equal) { any |= equal; });
      if (__any_sync(all_lanes, any) == 0) continue;
      asm volatile("" : "+r"(at_lane));  // or the compiler makes this mask for every row
      u32 passed = 0;
      for_each_test([&](u32 i, bool equal) { passed |= equal ? 1U << i : 0; });
      for (u32 lanes = __ballot_sync(all_lanes, any); lanes != 0; lanes &= lanes - 1) {
        const int lane = __ffs(static_cast<int>(lanes)) - 1;
        for (u32 bits = __shfl_sync(all_lanes, passed, lane); bits != 0; bits &= bits - 1) {
          const i64 start =
              first + i64{row} * row_bytes + i64{lane} * chunk_bytes + __ffs(static_cast<int>(bits)) - 1;
          if (start >= 0 && start < last && warp_matches(text, needle, start, [] {})) return start;
        }
      }
    }
    return not_found;
  }

  u32 leaving_;  // the weight of the byte that leaves the window
  u32 wanted_ = 0;
};

}  // namespace tally::find_first
