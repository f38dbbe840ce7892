// Each kernel's hardware counters. docs/profiling.md has the keys of a kernel.
//
// ncu times a launch in one pass, but replays it to read the counters, which costs far more. So a first run
// times every launch, and a second reads a sample of each kernel. One run may hold several variants, and a
// mark comes before the launches of each.
#pragma once

#include "harness/matrix/json.hpp"
#include "harness/profile/ncu.hpp"

namespace tally::profiling {

// ncu's flags: to time every launch, to read the counters of every launch, and to read those of a sample.
Words timing_flags();
Words counting_flags();
Words sampling_flags(const std::vector<Launch>& timed, std::size_t marks);

// The share of the time after one mark whose kernels have no sample, or only samples far shorter than their
// typical launch.
double unread_share(u32 mark, const std::vector<Launch>& timed, const std::vector<Launch>& sampled);

// The kernels after one mark, the longest first. Launches of one kernel are merged. `traffic` is a multiple
// of `input_bytes`. Throws Unavailable if kernels that matter have no sample.
std::vector<Json> kernels_of(u32 mark, const std::vector<Launch>& timed, const std::vector<Launch>& sampled,
                             double input_bytes);

}  // namespace tally::profiling
