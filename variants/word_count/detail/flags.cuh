// The first step of `map_reduce` and `flag_scan`: one flag byte per byte of text, which is 1 where a word
// starts. The text is taken in pieces, to limit the scratch memory.
#pragma once

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {

// The flags are laid out like the piece's aligned rows, but lag by two bytes. Those in the padding are 0.
static __global__ void write_flags(Bytes piece, uint4* flags) {
  read_text(
      piece, white_space(), InTurn{whole_grid()}, [] {},
      [&](const Chunk& chunk) {
        const u32 starts = starts_in(piece, chunk);
        const auto four = [&](int word) { return moved_later(starts, bytes_after) >> word & 0x01010101; };
        flags[static_cast<u64>(chunk.position - first_row(piece)) / chunk_bytes] = {four(4), four(5), four(6),
                                                                                    four(7)};
      });
}

// Adds a piece's count, less the words in its overlap with the next. `shared` is the piece, or empty if it is
// the last.
static __global__ void add_piece(const u32* count, bool first, Bytes shared, u64* words) {
  *words = (first ? 0 : *words) + *count - (shared.empty() ? 0 : words_shared(shared));
}

class StartFlags {
 public:
  explicit StartFlags(const DeviceLimits& device) : residency_(write_flags, 512, 0, device) {}

  static u64 max_flags(u64 capacity) { return std::min(capacity, piece_bytes) + u64{3} * row_bytes; }

  // `sum(count)` queues the sum of that many flags, and returns the device address of the result.
  template <class Sum>
  void count_words(Bytes text, u8* flags, Output& output, Stream stream, Sum sum) const {
    for (u64 first = 0; first == 0 || first + shared_bytes < text.size(); first += piece_bytes) {
      const Bytes piece = text.slice(first, first + piece_bytes + shared_bytes);
      launch(write_flags, grid_for_text(residency_, piece), stream, piece, reinterpret_cast<uint4*>(flags));
      launch(add_piece, {1, 1}, stream, sum(count_rows(piece) * row_bytes), first == 0,
             piece.end() == text.end() ? Bytes() : piece, output.words.data());
    }
  }

 private:
  static constexpr u64 piece_bytes = u64{64} << 20;

  Residency residency_;
};

}  // namespace tally::word_count
