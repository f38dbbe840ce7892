// Rabin-Karp with a byte sum as its rolling hash. The device lists the windows whose sum is the needle's, and
// the host compares those in full. The device's work does not depend on the needle's length, but a sum is a
// weak hash: in text about one window in a few hundred passes, and each must be copied to the host.

#include <cstring>
#include <numeric>

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u64 max_starts = u64{32} << 20;  // per piece, all of which may be candidates
constexpr u64 batch_bytes = u64{8} << 20;  // of windows, sent to the host at once
constexpr u32 starts_per_lane = 8;
constexpr u32 starts_per_step = starts_per_lane * warp_lanes;

// A warp rolls the sum along a share of the piece. Its lanes add up the changes over their own offsets,
// and a scan across the warp gives each the sum at which it begins.
__global__ void list_candidates(Bytes piece, u32 length, u32 wanted, u32 starts, u32* count,
                                u32* candidates) {
  const auto share = static_cast<u32>(round_up(ceil_div(starts, whole_grid().warps()), starts_per_step));
  const u32 first = whole_grid().thread() / warp_lanes * share;
  if (first >= starts) return;
  u32 sum = 0;
  for (u32 i = lane_index(); i < length; i += warp_lanes) sum += piece[first + i];
  sum = warp_sum(sum);

  for (u32 step = first; step < min(first + share, starts); step += starts_per_step) {
    const u32 mine = step + lane_index() * starts_per_lane;
    u32 before[starts_per_lane];
    u32 change = 0;
#pragma unroll
    for (u32 i = 0; i < starts_per_lane; ++i) {
      before[i] = change;
      if (mine + i + 1 < starts) change += piece[mine + i + length] - piece[mine + i];
    }
    u32 inclusive_sum = change;
    for (u32 distance = 1; distance < warp_lanes; distance *= 2) {
      const u32 below = __shfl_up_sync(all_lanes, inclusive_sum, distance);
      if (lane_index() >= distance) inclusive_sum += below;
    }
#pragma unroll
    for (u32 i = 0; i < starts_per_lane; ++i) {
      if (sum + inclusive_sum - change + before[i] == wanted && mine + i < starts)
        candidates[atomicAdd(count, 1)] = mine + i;
    }
    sum += __shfl_sync(all_lanes, inclusive_sum, warp_lanes - 1);
  }
}

// A record is a candidate's offset and then its window, in `words` words of host memory.
__global__ void send_windows(Bytes piece, Span<const u32> candidates, u32 words, u32* records) {
  for (const u64 i : grid_stride(candidates.size() * words)) {
    const u32 start = candidates[static_cast<u32>(i) / words];
    const u32 word = static_cast<u32>(i) % words;
    records[i] = word == 0 ? start : load_padded_word(piece, start + i64{4} * (word - 1), {});
  }
}

class RollingSum {
 public:
  RollingSum(const Setup& setup, u64 capacity, Resources& resources)
      : needle_(setup.needle),
        wanted_(std::accumulate(needle_.begin(), needle_.end(), 0U)),
        record_words_(static_cast<u32>(1 + ceil_div(needle_.size(), sizeof(u32)))),
        batch_(std::clamp<u64>(capacity, 1, batch_bytes / sizeof(u32) / record_words_)),
        residency_(list_candidates, 256, 0, resources.device()),
        count_(resources.buffer<u32>(1)),
        candidates_(resources.buffer<u32>(std::min(capacity, max_starts))),
        records_(resources.buffer<u32>(batch_ * record_words_, Space::pinned)) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 starts = count_starts(input.text, needle_);
    u64 lowest = needle_.empty() ? 0 : not_found;
    for (u64 first = 0; first < starts && lowest == not_found; first += max_starts) {
      const u64 found = search(text_for_starts(input.text, needle_, first, first + max_starts), stream);
      if (found != not_found) lowest = first + found;
    }
    reset(output.offset.span(), lowest, stream);
  }

 private:
  u64 search(Bytes piece, Stream stream) const {
    const u64 starts = count_starts(piece, needle_);
    const u64 min_per_block =
        std::max<u64>(starts_per_step, needle_.size()) * residency_.threads / warp_lanes;
    TALLY_CUDA(cudaMemsetAsync(count_.data(), 0, sizeof(u32), stream));
    launch(list_candidates, residency_.grid_for(starts, min_per_block), stream, piece,
           static_cast<u32>(needle_.size()), wanted_, static_cast<u32>(starts), count_.data(),
           candidates_.data());
    TALLY_CUDA(cudaMemcpyAsync(records_.data(), count_.data(), sizeof(u32), cudaMemcpyDeviceToHost, stream));
    TALLY_CUDA(cudaStreamSynchronize(stream));

    // The list has no order, so all of it is compared.
    const Span<const u32> listed = candidates_.span().slice(0, records_[0]);
    u64 lowest = not_found;
    for (u64 first = 0; first < listed.size(); first += batch_) {
      const Span<const u32> batch = listed.slice(first, first + batch_);
      launch(send_windows, grid_over(batch.size() * record_words_), stream, piece, batch, record_words_,
             records_.data());
      TALLY_CUDA(cudaStreamSynchronize(stream));
      for (u64 i = 0; i < batch.size(); ++i) {
        const u32* const record = &records_[i * record_words_];
        if (record[0] < lowest && std::memcmp(record + 1, needle_.data(), needle_.size()) == 0)
          lowest = record[0];
      }
    }
    return lowest;
  }

  Bytes needle_;
  u32 wanted_;
  u32 record_words_;
  u64 batch_;
  Residency residency_;
  Buffer<u32> count_;
  Buffer<u32> candidates_;
  Buffer<u32> records_;
};

TALLY_VARIANT(RollingSum, .summary = "Windows whose byte sum is the needle's, confirmed on the host",
              .reproducible = true, .uses_host = true);

}  // namespace
}  // namespace tally::find_first
