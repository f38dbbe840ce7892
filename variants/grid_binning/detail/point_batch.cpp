#include "variants/grid_binning/detail/point_batch.hpp"

#include <utility>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/grid_binning/detail/point_batch.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::grid_binning::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr u32 most_lanes = 8;
constexpr u64 batches_ahead = 4;  // for prefetching
constexpr hn::CappedTag<double, most_lanes> tag;

// Fills the last vector with points that are harmless on any grid.
HWY_INLINE void pad(double* numbers, u32 count, double value) {
  for (u32 i = count; i % most_lanes != 0; ++i) numbers[i] = value;
}

// With a constant stride the compiler vectorises the loop.
template <u64 RowLength, class T>
HWY_INLINE void load(const T* __restrict from, u64 stride, u64 count, double* __restrict to) {
  const auto copy = [&](auto step) HWY_ATTR {
    for (u64 i = 0; i < count; ++i) to[i] = from[i * step];
  };
  if (stride == 0) return static_cast<void>(std::fill_n(to, count, 1));
  if (stride == 1) return copy(std::integral_constant<u64, 1>());
  stride == RowLength ? copy(std::integral_constant<u64, RowLength>()) : copy(stride);
}

template <class T, u32 Dims>
bool place(const Setup& setup, const Points<T, Dims>& points, PointBatch& batch) {
  const u32 count = batch.count = points.size();
  for (u32 c = 0; c <= Dims; ++c)
    load<Dims>(points.column(c), points.stride(c), count, c < Dims ? batch.places[c] : batch.weights);
  auto all_inside = hn::Eq(hn::Zero(tag), hn::Zero(tag));
  pad(batch.weights, count, 0);
  for (u32 a = 0; a < Dims; ++a) pad(batch.places[a], count, setup.axes[a].low);
  const Setup local = setup;  // which the stores cannot alias
  for (u64 i = 0; i < count; i += hn::Lanes(tag)) {
    // Hardware prefetchers follow reads in bursts poorly.
    for (u32 c = 0; c <= Dims; ++c)
      __builtin_prefetch(points.column(c) +
                         (i + batches_ahead * batch.room + c % Dims * hn::Lanes(tag) / Dims) *
                             points.stride(c));
    auto inside = hn::Eq(hn::Zero(tag), hn::Zero(tag));
    for (u32 a = 0; a < Dims; ++a) {
      const Axis& axis = local.axes[a];
      const auto x = hn::Load(tag, &batch.places[a][i]);
      const auto on_axis = hn::And(hn::Ge(x, hn::Set(tag, axis.low)), hn::Le(x, hn::Set(tag, axis.last)));
      const auto scaled = hn::Mul(hn::Sub(x, hn::Set(tag, axis.low)), hn::Set(tag, axis.scale));
      hn::Store(hn::IfThenElseZero(on_axis, hn::Min(scaled, hn::Set(tag, axis.top))), tag,
                &batch.places[a][i]);
      inside = hn::And(inside, on_axis);
    }
    hn::Store(hn::IfThenElse(inside, hn::Load(tag, &batch.weights[i]), hn::Set(tag, HUGE_VAL)), tag,
              &batch.weights[i]);
    all_inside = hn::And(all_inside, inside);
  }
  return !hn::AllTrue(tag, all_inside);
}

// The compiler vectorises these two.
template <class T, u32 Dims>
void pack(Tiling<T, Dims> tiling, const PointBatch& batch, Tiled<T, Dims>* __restrict to) {
  for (u64 i = 0, count = batch.count; i < count; ++i) {
    double places[Dims];
    for (u32 a = 0; a < Dims; ++a) places[a] = batch.places[a][i];
    tiling.pack(places, static_cast<T>(batch.weights[i]), to[i]);
  }
}

template <class T, u32 Dims>
void unpack(Tiling<T, Dims> tiling, const Packed<T, Dims>* __restrict points, u64 count, PointBatch& batch) {
  const u64 first = std::exchange(batch.count, batch.count + count);
  for (u64 i = 0; i < count; ++i) {
    for (u32 a = 0; a < Dims; ++a) batch.places[a][first + i] = tiling.place_of(points[i], a);
    batch.weights[first + i] = points[i].weight;
  }
}

// Parts a share of the points from `i` on into a lower and an upper one along this axis, and so on along the
// rest.
template <u32 Dims, u32 Along, u32 Row, class Mask, class Vector>
HWY_INLINE void split(Span<const u32> extents, PointBatch& batch, u64 i, Mask counted, Vector whole,
                      Vector cell) {
  const Vector place = hn::IfThenElseZero(counted, hn::Load(tag, &batch.places[Along][i]));
  const Vector below = hn::Floor(place);
  const Vector upper = hn::Mul(whole, hn::Sub(place, below));
  cell = Along == 0 ? below : hn::Add(hn::Mul(cell, hn::Set(tag, extents[Along])), below);
  if constexpr (Along + 1 < Dims) {
    split<Dims, Along + 1, 2 * Row>(extents, batch, i, counted, hn::Sub(whole, upper), cell);
    split<Dims, Along + 1, 2 * Row + 1>(extents, batch, i, counted, upper, cell);
  } else {
    hn::StoreInterleaved2(hn::Sub(whole, upper), upper, tag, &batch.shares[Row][2 * i]);
    const hn::Rebind<std::int32_t, decltype(tag)> integers;
    if (Row == 0)
      hn::StoreU(hn::DemoteTo(integers, cell), integers, reinterpret_cast<std::int32_t*>(&batch.cells[i]));
  }
}

template <u32 Dims>
u32 share(Span<const u32> extents, Scale scale, PointBatch& batch) {
  const u32 count = batch.count;
  pad(batch.weights, count, 0);
  for (u32 a = 0; a < Dims; ++a) pad(batch.places[a], count, 0);
  u32 rejected = 0;
  for (u32 i = 0; i < count; i += hn::Lanes(tag)) {
    const auto weight = hn::Load(tag, &batch.weights[i]);
    const auto counted = hn::Lt(hn::Abs(weight), hn::Set(tag, HUGE_VAL));
    rejected += hn::CountTrue(tag, hn::Not(counted));
    const auto scaled = hn::Mul(hn::Mul(weight, hn::Set(tag, scale.first)), hn::Set(tag, scale.second));
    split<Dims, 0, 0>(extents, batch, i, counted, hn::IfThenElseZero(counted, scaled), hn::Zero(tag));
  }
  return rejected;
}

template <class T, u32 Dims>
void list_for(BatchFunctions<T, Dims>& functions) {
  functions = {place<T, Dims>, pack<T, Dims>, unpack<T, Dims>, share<Dims>};
}

AllBatchFunctions list_all() {
  AllBatchFunctions all;
  std::apply([](auto&... each) { (list_for(each), ...); }, all);
  return all;
}

}  // namespace
}  // namespace tally::grid_binning::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::grid_binning {

HWY_EXPORT(list_all);

AllBatchFunctions best_batch_functions() { return HWY_DYNAMIC_DISPATCH(list_all)(); }

}  // namespace tally::grid_binning
#endif
