#include "variants/linear_binning/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace tally::linear_binning {
namespace {

// Shares no code with any variant, so that a bug in a common helper cannot hide. `times` is 1 or -1.
void add_sample(Result& result, double sample, int times) {
  if (std::isnan(sample) || sample < 0 || sample > static_cast<double>(result.bins.size() - 1)) {
    result.rejected += times;
    return;
  }
  const auto below = static_cast<u32>(sample);
  const double distance = sample - below;
  result.bins[below] += times * (1 - distance);
  result.near[below] += times;
  if (distance > 0) {
    result.bins[below + 1] += times * distance;
    result.near[below + 1] += times;
  }
}

}  // namespace

Result Contract::collect(const Setup&, const Output& host) {
  return {{host.bins.span().begin(), host.bins.span().end()}, host.rejected[0], {}};
}

void Contract::store(const Result& result, Output& host) {
  std::ranges::copy(result.bins, host.bins.data());
  host.rejected[0] = result.rejected;
}

bool Contract::merge(Result& whole, const Result& part, u64 /*base*/, Cut) {
  std::ranges::transform(whole.bins, part.bins, whole.bins.begin(), std::plus{});
  std::ranges::transform(whole.near, part.near, whole.near.begin(), std::plus{});
  whole.rejected += part.rejected;
  return false;
}

Result Contract::reference(const Setup& setup, Input host) {
  Result result{std::vector<double>(setup.bins), 0, std::vector<u64>(setup.bins)};
  for (const float sample : host.samples) add_sample(result, sample, 1);
  return result;
}

// Moves runs of samples to random places on the grid. A run is long enough to change its bin by more than any
// error limit allows.
void Contract::alter(const Setup& setup, Input host, Result& want, Editor& editor) {
  for (const u64 i : Editor::places(host.samples.size())) {
    const float place = static_cast<float>(Editor::random(1 << 24)) * 0x1p-24F * setup.top();
    const auto near = static_cast<double>(want.near[std::lround(place)]);
    const auto run =
        host.samples.slice(i, i + 1 + static_cast<u64>(4 * error_limit(Summing::float32) * near));
    for (const float sample : run) {
      add_sample(want, sample, -1);
      add_sample(want, place, 1);
    }
    editor.write({reinterpret_cast<const std::byte*>(run.data()), run.size_bytes()},
                 std::vector(run.size(), place).data());
  }
}

Difference Contract::compare(const Result& got, const Result& want, double limit) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  if (got.bins.size() != want.bins.size()) {
    return {infinite, fmt::format("there are {} bins, want {}", got.bins.size(), want.bins.size())};
  }
  if (got.rejected != want.rejected) {
    return {infinite, fmt::format("rejected is {}, want {}", got.rejected, want.rejected)};
  }
  Difference difference{0, "", true};
  std::size_t shown = 0;
  for (std::size_t bin = 0; bin < want.bins.size(); ++bin) {
    const auto near = static_cast<double>(want.near.empty() ? 0 : want.near[bin]);
    double error = std::abs(got.bins[bin] - want.bins[bin]) / std::max(1.0, near);
    if (std::isnan(error)) error = infinite;
    // Each float32 addition is off by at most half an ulp of a sum that is at most about `near`,
    // and by no more than the weight that it adds.
    if (error > std::min(1.0, (near + 16) * 0x1p-23)) difference.float32_explains = false;
    if (error > difference.error) {
      if (difference.error <= limit) shown = bin;
      difference.error = error;
    }
  }
  difference.where = fmt::format("bin {} is {}, want {}", shown, got.bins[shown], want.bins[shown]);
  return difference;
}

}  // namespace tally::linear_binning
