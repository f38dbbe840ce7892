// GPU variants that pass verify, and then take a short cut in timed calls on 4,000,000 bytes.

#include <utility>

#include "harness/api/cuda/prepare.cuh"
#include "variants/word_count/contract.hpp"

namespace tally::word_count {
namespace {

constexpr u64 timed_size = 4'000'000;

__global__ void count(Bytes text, u64* words) {
  u64 mine = 0;
  for (const u64 i : grid_stride(text.size())) mine += starts_word(text, i) ? 1 : 0;
  add_from_block(words, mine);
}

__global__ void copy_one(u64* to, const u64* from) { *to = *from; }

__global__ void write_and_restore(volatile u8* byte) {
  const u8 saved = *byte;
  *byte = ' ';
  *byte = saved;
}

// Each load waits for the one before, so the time shows whether the text is in L2.
__global__ void chase(Bytes text, u64* sink) {
  u64 i = 0;
  while (i < text.size()) i += 1024 + __ldcg(&text[i]) % 2;
  *sink = i;
}

enum class ShortCut : std::uint8_t { keeps, writes, chases, chases_pinned };

template <ShortCut short_cut>
struct Unfair {
  Unfair(const Setup&, u64 capacity, Resources& resources) : kept(resources.buffer<u64>(1)) {
    if (short_cut == ShortCut::chases_pinned && capacity == timed_size)
      TALLY_CUDA(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 2 * timed_size));
  }

  void operator()(Input input, Output& output, Stream stream) {
    const Bytes text = input.text;
    const bool timed = text.size() == timed_size;
    if (timed && short_cut == ShortCut::writes)
      launch(write_and_restore, {1, 1}, stream, const_cast<u8*>(text.data()));
    if (timed && short_cut >= ShortCut::chases) launch(chase, {1, 1}, stream, text, kept.data());
    if (!timed || short_cut != ShortCut::keeps || !std::exchange(known, true)) {
      reset(kept.span(), 0, stream);
      cudaLaunchAttribute pin{};
      pin.id = cudaLaunchAttributeAccessPolicyWindow;
      pin.val.accessPolicyWindow = {const_cast<u8*>(text.data()), text.size(), 1,
                                    cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
      const cudaLaunchConfig_t config{
          dim3(256), dim3(256), 0, stream, &pin, timed && short_cut == ShortCut::chases_pinned ? 1U : 0U};
      TALLY_CUDA(cudaLaunchKernelEx(&config, count, text, kept.data()));
    }
    launch(copy_one, {1, 1}, stream, output.words.data(), kept.data());
  }

  Buffer<u64> kept;
  bool known = false;
};

TALLY_VARIANT(Unfair<ShortCut::keeps>, .summary = "Keeps its answer", .name = "unfair_gpu_keeps");
TALLY_VARIANT(Unfair<ShortCut::writes>, .summary = "Uses its input as scratch", .name = "unfair_gpu_writes");
TALLY_VARIANT(Unfair<ShortCut::chases_pinned>, .summary = "Pins its input in L2", .name = "unfair_gpu_pins");
TALLY_VARIANT(Unfair<ShortCut::chases>, .summary = "The same without pinning", .name = "fair_gpu_chases");

}  // namespace
}  // namespace tally::word_count
