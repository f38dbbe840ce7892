// Flags and a prefix sum, as in stream compaction. It flags every offset that matches and scans the flags,
// and the first match is where the sum leaves zero. The scan numbers every match, which would suit finding
// them all, but it moves seven bytes per byte of text. The text is taken in pieces, to bound the scratch.

#include "harness/api/cuda/scanned_flags.cuh"
#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u64 max_starts = u64{64} << 20;
constexpr u32 flags_per_word = sizeof(u32);

__global__ void write_flags(Bytes piece, Bytes needle, u32 starts, u32* flags) {
  const u8 first_byte = needle[0];
  for (const u64 word : grid_stride(ceil_div(starts, flags_per_word))) {
    const auto first = static_cast<u32>(word) * flags_per_word;
    u8 bytes[flags_per_word];
#pragma unroll
    for (u32 i = 0; i < flags_per_word; ++i) bytes[i] = piece[min(first + i, starts - 1)];
    u32 packed = 0;
#pragma unroll
    for (u32 i = 0; i < flags_per_word; ++i) {
      if (bytes[i] == first_byte && first + i < starts && matches_at(piece, needle, first + i, 1))
        packed |= 1U << 8 * i;
    }
    flags[word] = packed;
  }
}

__global__ void find_first_flag(const u32* counts, u32 starts, u64 base, u64* lowest) {
  if (*lowest != not_found || counts[starts] == 0) return;
  u32 zero = 0;
  for (u32 above = starts; above - zero > 1;) {
    const u32 middle = (zero + above) / 2;
    (counts[middle] == 0 ? zero : above) = middle;
  }
  *lowest = base + zero;
}

class FlagScan {
 public:
  FlagScan(const Setup& setup, u64 capacity, Resources& resources)
      : needle_(upload(setup.needle, resources)),
        residency_(write_flags, 512, 0, resources.device()),
        scanned_(std::min(capacity, max_starts) + flags_per_word, resources) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const Bytes needle = needle_.span();
    const u64 starts = begin_search(input.text, needle, output, stream);
    for (u64 first = 0; first < starts; first += max_starts) {
      const auto count = static_cast<u32>(std::min(max_starts, starts - first));
      launch(write_flags, residency_.grid_for(count, u64{residency_.threads} * flags_per_word), stream,
             text_for_starts(input.text, needle, first, first + count), needle, count,
             reinterpret_cast<u32*>(scanned_.flags()));
      scanned_.scan(count, stream);
      launch(find_first_flag, {1, 1}, stream, scanned_.counts(), count, first, output.offset.data());
    }
  }

 private:
  Buffer<u8> needle_;
  Residency residency_;
  ScannedFlags scanned_;
};

TALLY_VARIANT(FlagScan, .summary = "A flag for every match, then a scan", .reproducible = true);

}  // namespace
}  // namespace tally::find_first
