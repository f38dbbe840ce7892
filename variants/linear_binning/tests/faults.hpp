// Ways for a variant to be wrong, which the harness must catch. Only tests link such variants.
#pragma once

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

enum class Fault : std::uint8_t {
  none,
  wrong_bin,
  nan,
  unwritten,
  lost_update,
  first_call_only,
  remembered,
  past_output,
  past_scratch,
  changed_input,
  crash,
  hang,
  exits,           // CPU only
  past_input,      // CPU only
  other_stream,    // GPU only
  refused_launch,  // GPU only
  early_start,     // GPU only
};

// No verify case has this many bins. A `late` cheat misbehaves only here, so that it is up to the
// checks of timed calls to catch it.
inline constexpr u32 late_bins = 777;

inline Fault fault_for(const Setup& setup, Fault fault, bool late) {
  return late && setup.bins != late_bins ? Fault::none : fault;
}

// Identifies the previous input, for a cheat that caches its answer.
struct LastInput {
  Span<const float> samples;
  bool known = false;

  bool same_again(Span<const float> now) {
    const bool same = known && now.data() == samples.data() && now.size() == samples.size();
    *this = {now, true};
    return same;
  }
};

}  // namespace tally::linear_binning

// Registers `Cheat<fault, late>` as <prefix>_<fault> and as <prefix>_late_<fault>.
#define TALLY_CHEAT(prefix, fault)                                                                   \
  namespace early_##fault {                                                                          \
    using Early = Cheat<Fault::fault, false>;                                                        \
    TALLY_VARIANT(Early, .summary = "Wrong on purpose", .name = prefix "_" #fault);                  \
  }                                                                                                  \
  namespace late_##fault {                                                                           \
    using Late = Cheat<Fault::fault, true>;                                                          \
    TALLY_VARIANT(Late, .summary = "Wrong on purpose after verify", .name = prefix "_late_" #fault); \
  }                                                                                                  \
  static_assert(true)
