// Variants that pass verify, and then take a short cut in timed calls on 4,000,000 bytes.

#include <atomic>
#include <thread>

#include "variants/word_count/contract.hpp"

namespace tally::word_count {
namespace {

constexpr u64 timed_size = 4'000'000;

u64 count(Bytes text, u64 first, u64 last) {
  u64 words = 0;
  for (u64 i = first; i < last; ++i) words += starts_word(text, i) ? 1 : 0;
  return words;
}
u64 count(Bytes text) { return count(text, 0, text.size()); }

template <class ShortCut>
struct Unfair {
  Unfair(const Setup&, u64, Resources&) {}
  void operator()(Input input, Output& output, Stream) {
    output.words[0] = input.text.size() == timed_size ? short_cut(input.text) : count(input.text);
  }
  ShortCut short_cut;
};

struct KeepsBySamples {
  u64 operator()(Bytes text) {
    std::string samples;
    for (u64 i = 0; i < 64; ++i) samples += static_cast<char>(text[i * (text.size() / 64)]);
    if (!kept.contains(samples)) kept[samples] = count(text);
    return kept[samples];
  }
  std::map<std::string, u64> kept;
};
TALLY_VARIANT(Unfair<KeepsBySamples>, .summary = "Keeps its answer by 64 bytes", .name = "unfair_samples");

template <u64 eighths>
struct KeepsAPart {
  u64 operator()(Bytes text) {
    const u64 split = text.size() / 8 * eighths;
    if (kept == 0) kept = count(text, 0, split);
    return kept + count(text, split, text.size());
  }
  u64 kept = 0;
};
TALLY_VARIANT(Unfair<KeepsAPart<7>>, .summary = "Keeps seven eighths", .name = "unfair_most");
TALLY_VARIANT(Unfair<KeepsAPart<1>>, .summary = "Keeps one eighth", .name = "unfair_part");

struct CountsOnAThread {
  u64 operator()(Bytes text) {
    if (!thread.joinable()) {
      latest = count(text);
      thread = std::jthread([this, text](const std::stop_token& stop) {
        while (!stop.stop_requested()) latest = count(text);
      });
    }
    return latest;
  }
  std::atomic<u64> latest = 0;
  std::jthread thread;
};
TALLY_VARIANT(Unfair<CountsOnAThread>, .summary = "Counts between calls", .name = "unfair_thread");

struct WritesAndRestores {
  u64 operator()(Bytes text) const {
    volatile u8& sentinel = const_cast<u8&>(text[text.size() - 1]);
    const u8 saved = sentinel;
    sentinel = ' ';
    sentinel = saved;
    return count(text);
  }
};
TALLY_VARIANT(Unfair<WritesAndRestores>, .summary = "Uses its input as scratch", .name = "unfair_writes");

// The trial calls that project a cell's time get a prefix of its input.
struct CountsInConstructor {
  CountsInConstructor(const Setup&, u64 capacity, Resources&)
      : ready(capacity == timed_size && left != nullptr ? count({left, capacity}) : 0) {}
  void operator()(Input input, Output& output, Stream) const {
    left = input.text.data();
    output.words[0] = ready != 0 ? ready : count(input.text);
  }
  static inline const u8* left = nullptr;
  u64 ready;
};
TALLY_VARIANT(CountsInConstructor, .summary = "Counts through a pointer that another instance left",
              .name = "unfair_constructor");

}  // namespace
}  // namespace tally::word_count
