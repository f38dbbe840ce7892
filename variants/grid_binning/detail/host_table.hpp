// One CPU thread's sums for one tile.
#pragma once

#include <bit>
#include <utility>

#include "variants/grid_binning/detail/fixed_point.hpp"
#include "variants/grid_binning/detail/tiling.hpp"

namespace tally::grid_binning {

template <class T, u32 Dims>
class HostTable {
  // Two cells that are neighbours along the last axis. These vectors need only SSE2 or NEON.
  using Shares = double __attribute__((vector_size(16)));
  using Words = u64 __attribute__((vector_size(16)));

 public:
  static constexpr u64 cell_bytes = limbs<T> * sizeof(u64) + sizeof(u32);

  u64 rejected = 0;

  HostTable(const Setup& setup, const Tiling<T, Dims>& tiling, const Totals<T>& totals, u64* memory)
      : setup_(setup),
        tiling_(tiling),
        totals_(totals),
        cells_(tiling.table_cells()),
        words_(memory),
        exponents_(reinterpret_cast<u32*>(memory + limbs<T> * cells_)) {}

  template <Pass pass>
  void open(u32 tile) {
    tile_ = tile;
    if (pass == Pass::exponents) return static_cast<void>(std::fill_n(exponents_, cells_, 0));
    std::fill_n(words_, limbs<T> * cells_, 0);
    if (pass == Pass::wide_sums)
      for_each_cell(
          [&](u32 index, u32 cell, bool /*inner*/) { exponents_[index] = totals_.exponents[cell]; });
  }

  // `locate(i, at)` gives point i, or returns false if it is rejected.
  template <Pass pass, class Locate>
  void add(u64 count, const Locate& locate) {
    // A share is at most 2^51, so this many cannot overflow a word that was below 2^62.
    constexpr u64 batch = 1024;
    const HostTable self = *this;  // a local copy, which the stores cannot alias
    const Scale scale(totals_.state->weights.highest);
    for (u64 first = 0; first < count; first += batch) {
      Words large = {};
      for (u64 i = first; i < std::min(first + batch, count); ++i) {
        Located<Dims> at;
        if (!locate(i, at)) {
          rejected += pass == Pass::exponents ? 0 : 1;
        } else if (pass == Pass::exponents) {
          self.note_exponent(at);
        } else {
          large |= self.template add_point<pass>(at, scale);
        }
      }
      if (static_cast<i64>(large[0] | large[1]) < 0) make_room();
    }
  }

  // If no other thread has points of this tile, the cells inside its faces need no atomics.
  template <Pass pass>
  void merge(bool alone) const {
    const Totals<T> totals = totals_;  // a local copy, which the stores cannot alias
    // An atomic addition waits for its cache miss, so the lines are asked for first.
    for_each_cell([&](u32 index, u32 cell, bool /*inner*/) {
      if (pass != Pass::exponents && cell % 8 == 0 && words_[index] != 0)
        __builtin_prefetch(&totals.words[0][cell], 1, 2);
    });
    for_each_cell([&](u32 index, u32 cell, bool inner) {
      if (pass == Pass::exponents) {
        if (exponents_[index] != 0) totals.raise(&totals.exponents[cell], exponents_[index]);
        return;
      }
      for (u32 limb = 0; limb < limbs<T>; ++limb) {
        const u64 value = words_[limb * cells_ + index];
        if (!alone || !inner) {
          totals.add(limb, cell, value);
        } else if (value != 0) {
          u64& word = totals.words[limb][cell];
          totals.carry(limb, cell, value, std::exchange(word, word + value));
        }
      }
    });
  }

 private:
  static constexpr u64 large_word = u64{1} << 62;

  // Calls `visit(index in the table, cell of the grid, whether no other table has that cell)`.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    const u32 length = tiling_.row_cells();
    const u32 side = setup_.shape[Dims - 1];
    for (u32 row = 0; row < cells_; row += length) {
      const u32 first = tiling_.grid_cell(setup_, tile_, row);
      const u32 inside = std::min(length, side - first % side);
      const bool inner = inside > 1 && tiling_.is_inner(setup_, first + 1);
      for (u32 i = 0; i < inside; ++i) visit(row + i, first + i, inner && i != 0 && i != length - 1);
      if (inside < length) visit(row + inside, first - first % side, false);
    }
  }

  void note_exponent(const Located<Dims>& at) const {
    for (u32 corner = 0; corner < 1U << Dims; ++corner) {
      u32& highest = exponents_[tiling_.table_index(at, corner)];
      highest = std::max(highest, is_near(at, corner) ? exponent_of(at.weight) : 0);
    }
  }

  // Sets the result's top bits if a word has become large.
  template <Pass pass>
  Words add_point(const Located<Dims>& at, const Scale& common) const {
    const u32 own = exponent_of(at.weight);
    const double weight = pass == Pass::sums ? common(at.weight) : Scale(own)(at.weight);
    Shares rows[1 << (Dims - 1)] = {weight * Shares{1 - at.fraction[Dims - 1], at.fraction[Dims - 1]}};
#pragma GCC unroll 4
    for (u32 n = 1; n < 1U << (Dims - 1); ++n) {
      // Row n is the part of an earlier row that lies above it along one axis.
      const u32 step = std::bit_floor(n);
      rows[n] = rows[n - step] * at.fraction[Dims - 1 - std::bit_width(n)];
      rows[n - step] -= rows[n];
    }
    Words large = {};
#pragma GCC unroll 4
    for (u32 n = 0; n < 1U << (Dims - 1); ++n) {
      const u32 index = tiling_.table_index(at, 2 * n);
      Shares shares = rows[n];
      if (pass == Pass::wide_sums)
        shares *= Shares{rescaling(own, exponents_[index]), rescaling(own, exponents_[index + 1])};
      for (u32 limb = 0; limb < limbs<T>; ++limb) {
        const Shares rounded = shares + rounder;
        Words sums;
        memcpy(&sums, &words_[limb * cells_ + index], sizeof sums);
        sums += bits_as<Words>(rounded) - bits_as<u64>(rounder);
        memcpy(&words_[limb * cells_ + index], &sums, sizeof sums);
        large |= sums + large_word;
        shares = (shares - (rounded - rounder)) * 0x1p51;
      }
    }
    return large;
  }

  // Moves the words that are at least half way to being large into the totals.
  void make_room() const {
    for (u32 i = 0; i < limbs<T> * cells_; ++i) {
      if (words_[i] + large_word / 2 < large_word) continue;
      totals_.add(i / cells_, tiling_.grid_cell(setup_, tile_, i % cells_), std::exchange(words_[i], 0));
    }
  }

  const Setup& setup_;
  Tiling<T, Dims> tiling_;
  const Totals<T>& totals_;
  u64 cells_;
  u64* words_;
  u32* exponents_;
  u32 tile_ = 0;
};

}  // namespace tally::grid_binning
