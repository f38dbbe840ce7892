// This problem's variants take float32 positions, which lose digits on a long grid. So `solve` sends samples
// that have more to grid binning, as float64 points on one axis.
#pragma once

#include "harness/api/parallel.hpp"
#include "variants/grid_binning/contract.hpp"
#include "variants/linear_binning/problem/range.hpp"

namespace tally::linear_binning {

// `read(first, to)` fills `to` from sample `first` on, out of `samples` in all. It is called in order, unless
// `parallel`.
inline void bin_in_float64(Data& data, Range range, u64 samples, bool parallel,
                           const std::function<void(u64, Span<double>)>& read) {
  if (!grid_binning::can_map(range.low, range.high)) return;
  grid_binning::Setup grid{.bits = 64};
  grid.add_axis(data.setup.bins, range.low, range.high);
  data.delegated = [=](u64 first, u64 count, const Delegate& delegate) {
    constexpr u64 piece_samples = u64{1} << 23;
    const u64 end = first + std::min(count, samples - first);
    const Buffer<double> buffer = Resources().buffer<double>(std::min(end - first, piece_samples));
    Result whole{std::vector<double>(grid.cells()), 0, {}};
    do {
      const Span<double> piece = buffer.span().slice(0, end - first);
      parallel_for(piece.size(), parallel ? 1 << 18 : piece_samples,
                   [&](u64 from, u64 to) { read(first + from, piece.slice(from, to)); });
      const grid_binning::Input input{.points = piece.size(), .doubles = {piece}};
      const AnyResult answer =
          delegate(grid_binning::Contract::name, {AnySetup::of(grid), AnyInput::of(input), {}});
      const auto& part = answer.as<grid_binning::Result>();
      std::ranges::transform(whole.bins, part.bins, whole.bins.begin(), std::plus{});
      whole.rejected += part.rejected;
      first += piece.size();
    } while (first < end);
    return AnyResult::of(std::move(whole));
  };
}

}  // namespace tally::linear_binning
