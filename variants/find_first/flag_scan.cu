// Flag every offset at which the needle matches, and scan the flags. The first match is where the sum
// leaves zero. The scan also numbers every match, which finding them all would want: seven bytes move
// for each byte of text. The text is taken in pieces, to bound the scratch.

#include "harness/api/cuda/scanned_flags.cuh"
#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u64 most_starts = u64{64} << 20;
constexpr u32 flags_a_word = sizeof(u32);

__global__ void write_flags(Bytes piece, Bytes needle, u32 starts, u32* flags) {
  const u8 first_byte = needle[0];
  for (const u64 word : grid_stride(ceil_div(starts, flags_a_word))) {
    const auto first = static_cast<u32>(word) * flags_a_word;
    u8 bytes[flags_a_word];
#pragma unroll
    for (u32 i = 0; i < flags_a_word; ++i) bytes[i] = piece[min(first + i, starts - 1)];
    u32 four = 0;
#pragma unroll
    for (u32 i = 0; i < flags_a_word; ++i) {
      if (bytes[i] == first_byte && first + i < starts && matches_at(piece, needle, first + i, 1))
        four |= 1U << 8 * i;
    }
    flags[word] = four;
  }
}

__global__ void find_rise(const u32* counts, u32 starts, u64 base, u64* lowest) {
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
        scanned_(std::min(capacity, most_starts) + flags_a_word, resources) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const Bytes needle = needle_.span();
    const u64 starts = begin_search(input.text, needle, output, stream);
    for (u64 first = 0; first < starts; first += most_starts) {
      const auto count = static_cast<u32>(std::min(most_starts, starts - first));
      launch(write_flags, residency_.grid_for(count, u64{residency_.threads} * flags_a_word), stream,
             text_for_starts(input.text, needle, first, first + count), needle, count,
             reinterpret_cast<u32*>(scanned_.flags()));
      scanned_.scan(count, stream);
      launch(find_rise, {1, 1}, stream, scanned_.counts(), count, first, output.offset.data());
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
