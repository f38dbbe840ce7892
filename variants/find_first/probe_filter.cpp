// A SIMD prefilter on rare bytes. Vectors test a few of the needle's rarest bytes, the probes, at 64 offsets
// at once, and only an offset that passes them all is compared in full.
//
// If comparing costs too much, the byte at which it last failed becomes a probe too, and the search restarts
// at the first place that has the needle's period. After three such retries it falls back on memmem, which
// takes linear time in glibc and musl.

#include <algorithm>
#include <array>
#include <cstring>

#include "harness/api/lines.hpp"
#include "variants/find_first/detail/periods.hpp"
#include "variants/find_first/detail/probes.hpp"
#include "variants/find_first/detail/threaded.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/find_first/probe_filter.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::find_first::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<u8, line_bytes>;

// Compares the offsets that pass the filter, until its budget of steps runs out.
class Verifier {
 public:
  Verifier(Bytes text, Bytes needle, const std::atomic<u64>& lowest)
      : text_(text), needle_(needle), lowest_(lowest) {}

  u64 found() const { return found_; }
  bool gave_up() const { return gave_up_; }
  // No offset from here on needs testing.
  u64 limit() const { return gave_up_ ? 0 : std::min(found_, lowest_.load(std::memory_order_relaxed)); }

  // The offset in the needle at which the last comparison failed.
  u32 last_difference() const {
    return std::mismatch(needle_.begin(), needle_.end(), &text_[last_start_]).first - needle_.begin();
  }

  // Bit i of `passed` stands for the offset first + i. The filter has seen `lines` lines so far.
  HWY_NOINLINE void verify(u64 first, u64 passed, u64 lines) {
    const u64 budget = 256 + needle_.size() / 8 + lines * steps_per_line;
    for (; passed != 0; passed &= passed - 1) {
      const u64 start = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(passed);
      if (start >= limit()) return;
      if (matches(start)) {
        found_ = start;
      } else {
        last_start_ = start;
        gave_up_ = steps_ > budget;
      }
    }
  }

 private:
  // The budget grows by this much per line. Past about this rate, memmem is quicker.
  static constexpr u64 steps_per_line = 2;

  bool matches(u64 start) {
    constexpr u64 step = 32;
    for (u64 i = 0; i < needle_.size(); i += step) {
      ++steps_;
      if (std::memcmp(&text_[start + i], &needle_[i], std::min(step, needle_.size() - i)) != 0) return false;
    }
    return true;
  }

  Bytes text_;
  Bytes needle_;
  const std::atomic<u64>& lowest_;
  u64 steps_ = 0;
  bool gave_up_ = false;
  u64 last_start_ = 0;
  u64 found_ = not_found;
};

// Filters `lines` lines of offsets from `first` on, after `seen` others.
template <std::size_t... Probe>
void filter(Bytes text, Bytes needle, const Probes& probes, u64 first, u64 lines, u64 seen,
            Verifier& verifier) {
  const Tag tag;
  const std::array<const u8*, sizeof...(Probe)> shifted = {(text.data() + probes.offsets[Probe])...};
  const std::array<u8, sizeof...(Probe)> wanted = {needle[probes.offsets[Probe]]...};
  const auto visit = [&](u64 line) HWY_ATTR {
    ++seen;
    for (u64 i = 0; i < line_bytes; i += hn::Lanes(tag)) {
      auto wrong = hn::Zero(tag);
      ((wrong =
            hn::Or(wrong, hn::Xor(hn::LoadU(tag, shifted[Probe] + line + i), hn::Set(tag, wanted[Probe])))),
       ...);
      const auto passed = hn::Eq(wrong, hn::Zero(tag));
      if (HWY_LIKELY(hn::AllFalse(tag, passed))) continue;
      u64 bits = 0;
      hn::StoreMaskBits(tag, passed, reinterpret_cast<u8*>(&bits));
      verifier.verify(line + i, bits, seen);
    }
  };
  for_each_line(std::ranges::max(shifted), first, lines, visit, [&] { return verifier.limit(); });
}

// The first match that starts in [first, last), unless that is past `lowest`.
u64 search(Bytes text, Bytes needle, Probes probes, u64 period, u64 first, u64 last,
           const std::atomic<u64>& lowest) {
  for (u32 retries = 0; last - first >= line_bytes; ++retries) {
    const u64 lines = (last - first) / line_bytes;
    Verifier verifier(text, needle, lowest);
    const auto run = probes.use_all ? filter<0, 1, 2, 3, 4, 5> : filter<0, 1, 2>;
    // Whole lines, and then an overlapping one that ends at `last`.
    run(text, needle, probes, first, lines, 0, verifier);
    run(text, needle, probes, last - line_bytes, 1, lines, verifier);
    if (!verifier.gave_up()) return verifier.found();
    first += skip_broken_periods(text_for_starts(text, needle, first, last), period, needle.size());
    if (first >= last) return not_found;
    if (Probes::usual_count + retries == probes.offsets.size()) break;
    probes.offsets[Probes::usual_count + retries] = verifier.last_difference();
    probes.use_all = true;
  }
  const Bytes part = text_for_starts(text, needle, first, last);
  const void* const match = memmem(part.data(), part.size(), needle.data(), needle.size());
  return match == nullptr ? not_found : static_cast<const u8*>(match) - text.data();
}

}  // namespace
}  // namespace tally::find_first::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::find_first {
namespace {

HWY_EXPORT(search);

class ProbeFilter {
 public:
  ProbeFilter(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(setup.needle), threads_(resources.threads()) {
    if (needle_.empty()) return;
    probes_ = choose_probes(needle_);
    period_ = shortest_period(needle_);
  }

  void operator()(Input input, Output& output, Stream) const {
    const auto search_range = [&](u64 first, u64 last, const std::atomic<u64>& lowest) {
      return HWY_DYNAMIC_DISPATCH(search)(input.text, needle_, probes_, period_, first, last, lowest);
    };
    output.offset[0] =
        needle_.empty() ? 0 : search_on_threads(count_starts(input.text, needle_), threads_, search_range);
  }

 private:
  Bytes needle_;
  int threads_;
  Probes probes_;
  u64 period_ = 0;
};

TALLY_VARIANT(ProbeFilter,
              .summary = "Highway vectors test the needle's rarest bytes; linear fallback; OpenMP",
              .role = Role::champion, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::find_first
#endif
