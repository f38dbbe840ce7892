// Cuts a grid into tiles whose sums fit in fast memory. A tile's table has a border: one more grid point
// along each axis, for the upper shares of its last points.
#pragma once

#include <algorithm>
#include <limits>

#include "variants/grid_binning/detail/fixed_point.hpp"

namespace tally::grid_binning {

// A point that has been sorted into its tile. Each coordinate is its place there, in fixed point. A rejected
// point has a weight that is not finite.
template <class T, u32 Dims>
struct alignas(Dims == 2 ? sizeof(T) : std::min<u64>(16, sizeof(T) * (Dims + 1))) Packed {
  using Word = std::conditional_t<sizeof(T) == sizeof(u32), u32, u64>;

  Word places[Dims];
  T weight;
};

// The same with its tile, and with no padding.
template <class T, u32 Dims>
struct Tiled {
  typename Packed<T, Dims>::Word places[Dims];
  T weight;
  u32 tile;

  TALLY_HOST_DEVICE Packed<T, Dims> packed() const {
    Packed<T, Dims> point;
    for (u32 a = 0; a < Dims; ++a) point.places[a] = places[a];
    point.weight = weight;
    return point;
  }
};

template <class T, u32 Dims>
class Tiling {
  using Word = typename Packed<T, Dims>::Word;
  static constexpr u32 word_bits = 8 * sizeof(Word);
  // A packed float32 place keeps 21 bits of its fraction, which is within half of the error limit.
  static constexpr u32 most_bits = 11;
  static constexpr T rejected = std::numeric_limits<T>::infinity();

 public:
  // One tile if that fits, or has up to `most_whole_cells`. Otherwise sides are powers of two, and as equal
  // as they can be. A table that is `padded` has a cell's neighbours in different banks of shared memory.
  Tiling(const Setup& setup, u64 most_table_cells, bool padded, u64 most_whole_cells = 0) : padded_(padded) {
    for (u32 a = 0; a < Dims; ++a) set_side(setup, a, 30);
    if (product<u64>(extents_) <= std::max(most_table_cells, most_whole_cells)) return;
    for (u32 a = 0; a < Dims; ++a) set_side(setup, a, 1);
    for (u32 bits = 2; bits <= most_bits; ++bits) {
      for (u32 a = Dims; a-- > 0;) {
        const u32 before = bits_[a];
        if (counts_[a] > 1) set_side(setup, a, bits);
        if (table_cells() > most_table_cells) set_side(setup, a, before);
      }
    }
  }

  TALLY_HOST_DEVICE u32 tiles() const { return product<u32>(counts_); }
  TALLY_HOST_DEVICE u32 table_cells() const { return product<u32>(extents_); }

  TALLY_HOST_DEVICE void find_tile(const Setup& setup, const Point<T, Dims>& point,
                                   Tiled<T, Dims>& result) const {
    double places[Dims];
    if (!find_places(setup, point, places)) {
      result = {{}, rejected, 0};
      return;
    }
    pack(places, point.weight, result);
  }

  // It writes the result in place, since a CPU stalls on copying a struct whose members it has just stored.
  TALLY_HOST_DEVICE void pack(const double (&places)[Dims], T weight, Tiled<T, Dims>& result) const {
    u32 tile = 0;
    for (u32 a = 0; a < Dims; ++a) {
      // In fixed point, the bits above a word count tiles. Doubles take their last 32 bits in a second step.
      const double scaled = places[a] * ones_[a];
      const auto fixed = static_cast<i64>(scaled);
      tile = tile * counts_[a] + static_cast<u32>(fixed >> 32);
      result.places[a] = static_cast<Word>(fixed) << (word_bits - 32);
      if constexpr (word_bits == 64)
        result.places[a] |= static_cast<i64>((scaled - static_cast<double>(fixed)) * 0x1p32);
    }
    result.weight = weight;
    result.tile = tile;
  }

  // Its place counts from its tile's first cell. Returns false for a rejected point.
  TALLY_HOST_DEVICE bool unpack(const Packed<T, Dims>& point, Located<Dims>& at) const {
    for (u32 a = 0; a < Dims; ++a) {
      at.below[a] = point.places[a] >> (word_bits - bits_[a]);
      const auto fraction = static_cast<std::make_signed_t<Word>>(point.places[a] << bits_[a] >> 1);
      at.fraction[a] = static_cast<double>(fraction) * (word_bits == 32 ? 0x1p-31 : 0x1p-63);
    }
    at.weight = point.weight;
    return std::isfinite(point.weight);
  }

  // The same place as one number, in steps. A CPU converts the top 52 bits of a word quickly.
  double place_of(const Packed<T, Dims>& point, u32 axis) const {
    const u64 top = u64{point.places[axis]} << (64 - word_bits) >> 12;
    const double sides = power_of_two(static_cast<int>(bits_[axis]));
    return bits_as<double>(bits_as<u64>(sides) | top) - sides;
  }

  // A corner's index in its tile's table.
  TALLY_HOST_DEVICE u32 table_index(const Located<Dims>& at, u32 corner) const {
    u32 index = 0;
    u32 step = 0;
    for (u32 a = 0; a < Dims; ++a) {
      index = index * extents_[a] + at.below[a];
      step = step * extents_[a] + (is_above<Dims>(corner, a) ? 1 : 0);
    }
    return index + step;
  }

  // The cell of the grid for an index in a tile's table. Where the table reaches past the grid it gives the
  // first grid point, as a periodic grid needs; any other grid has only zeros there.
  TALLY_HOST_DEVICE u32 grid_cell(const Setup& setup, u32 tile, u32 index) const {
    u32 cell = 0;
    for (u32 a = Dims, step = 1; a-- > 0; step *= setup.shape[a]) {
      const u32 along =
          ((a == 0 ? tile : tile % counts_[a]) << bits_[a]) + (a == 0 ? index : index % extents_[a]);
      cell += along < setup.shape[a] ? along * step : 0;
      tile /= counts_[a];
      index /= extents_[a];
    }
    return cell;
  }

  // Whether a cell is on no face between tiles, and so in one table only.
  bool is_inner(const Setup& setup, u32 cell) const {
    bool inner = true;
    for (u32 a = Dims; a-- > 0; cell /= setup.shape[a])
      inner &= cell % setup.shape[a] % (1U << bits_[a]) != 0;
    return inner;
  }

  Span<const u32> extents() const { return {extents_, Dims}; }
  // The length of an unpadded table's rows, whose cells are consecutive in the grid too, but for the last.
  u32 row_cells() const { return extents_[Dims - 1]; }

 private:
  void set_side(const Setup& setup, u32 axis, u32 bits) {
    bits_[axis] = bits;
    counts_[axis] = ceil_div(setup.shape[axis], 1U << bits);
    extents_[axis] = std::min(setup.shape[axis], 1U << bits) + 1;
    if (padded_ && axis != 0) extents_[axis] |= 3;
    ones_[axis] = std::ldexp(1.0, static_cast<int>(32 - bits));
  }

  template <class Number>
  TALLY_HOST_DEVICE static Number product(const u32 (&factors)[Dims]) {
    Number all = 1;
    for (const u32 factor : factors) all *= factor;
    return all;
  }

  bool padded_;
  u32 bits_[Dims];
  u32 counts_[Dims];   // of tiles
  u32 extents_[Dims];  // of a table
  double ones_[Dims];  // one step, in a packed place's top 32 bits
};

}  // namespace tally::grid_binning
