// Bucket sort and fixed-point sums. Random additions to a large grid would each miss the cache. So the
// threads first sort chunks of the points by tile, and then each sums one tile at a time in a table that fits
// in L2, with the arithmetic in SIMD (detail/point_batch.hpp). A small grid is one tile, and needs no sort.
// Sums are integers (detail/fixed_point.hpp), so any order and any number of threads give the same bits.

#include <omp.h>

#include <numeric>
#include <vector>

#include "variants/grid_binning/detail/host_table.hpp"

namespace tally::grid_binning {
namespace {

// Half of a common L2.
constexpr u64 table_bytes = 300 << 10;
// A grid of up to this many cells is not worth sorting for, even where it outgrows L2.
constexpr u64 most_whole_cells = 1 << 17;
// The most sorted points at a time. Every piece merges all its tiles, so shorter pieces are slower.
constexpr u64 piece_bytes = u64{1} << 30;
// A busy tile is split into tasks of about this many points.
constexpr u64 task_points = 1 << 18;

template <class T, u32 Dims>
class BucketedFixedPoint {
  using Table = HostTable<T, Dims>;
  using Sorted = Packed<T, Dims>;

 public:
  BucketedFixedPoint(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        tiling_(setup, table_bytes / Table::cell_bytes, /*padded=*/false, most_whole_cells),
        threads_(resources.threads()),
        piece_points_(tiling_.tiles() == 1 ? 0 : std::clamp<u64>(capacity, 1, piece_bytes / sizeof(Sorted))),
        chunk_points_(std::min(piece_points_, std::max<u64>(1 << 15, u64{16} * tiling_.tiles()))),
        table_words_(round_up(u64{tiling_.table_cells()} * Table::cell_bytes, 4096) / sizeof(u64)),
        tables_(resources.buffer<u64>(threads_ * table_words_)),
        scratch_(resources.buffer<u32>(Totals<T>::scratch_for(setup.cells()))) {
    std::ranges::fill(scratch_.span(), 0);
    if (tiling_.tiles() == 1) return;
    sorted_ = resources.buffer<Sorted>(piece_points_);
    unsorted_ = resources.buffer<Tiled<T, Dims>>(threads_ * chunk_points_);
    starts_ = resources.buffer<u32>(ceil_div(piece_points_, chunk_points_) * (tiling_.tiles() + 2));
  }

  void operator()(const Points<T, Dims>& points, Output& output, Stream) const {
    CallState state;
    const Totals<T> totals(output, scratch_.data(), &state);
    const u64 cells = output.bins.size();
    const u64 weighed = points.weighted() ? points.size() : std::min<u64>(points.size(), 1);
    output.rejected[0] = 0;
    const auto work = [&] {
      WeightExtremes<T> mine;
#pragma omp for nowait
      for (u64 i = 0; i < weighed; ++i) mine.add(points.weight(i));
#pragma omp critical(tally_weight_range)
      state.weights.add(mine.range());
#pragma omp for
      for (u64 cell = 0; cell < cells; ++cell) totals.words[0][cell] = 0;

      Table table(setup_, tiling_, totals, &tables_[omp_get_thread_num() * table_words_]);
      if (state.weights.is_wide<T>()) {
        run<Pass::exponents>(points, table);
        run<Pass::wide_sums>(points, table);
      } else {
        run<Pass::sums>(points, table);
      }
      Totals<T>::fetch_add(&output.rejected[0], table.rejected);
      const CallState found = state;  // local copies, which the stores cannot alias
      const Totals<T> sums = totals;
#pragma omp for nowait
      for (u64 cell = 0; cell < cells; ++cell) sums.finish(cell, sums.words[0][cell], found);
    };
    // Even a team of one makes a system call at each barrier. But inside a caller's team, work needs its own.
    const int threads = points.size() + cells < 1 << 15 ? 1 : threads_;
    if (threads == 1 && omp_get_level() == 0) return work();
#pragma omp parallel num_threads(threads)
    work();
  }

 private:
  // Calls `visit(batch, first)` with the places of the points from `first` on.
  template <class Visit>
  void for_each_batch(const Points<T, Dims>& points, const Visit& visit) const {
    PointBatch batch;
    for (u64 first = 0; first < points.size(); first += batch.room) {
      const bool some_wrap =
          simd<T, Dims>().place(setup_, points.part(first, batch.room), batch) && setup_.periodic;
      for (u32 i = 0; some_wrap && i < batch.count; ++i) {
        double places[Dims];
        if (std::isfinite(batch.weights[i]) || !find_places(setup_, points[first + i], places)) continue;
        for (u32 a = 0; a < Dims; ++a) batch.places[a][i] = places[a];
        batch.weights[i] = points.weight(first + i);
      }
      visit(batch, first);
    }
  }

  // All threads call this and the next two, which end in a barrier.
  template <Pass pass>
  void run(const Points<T, Dims>& points, Table& table) const {
    if (tiling_.tiles() == 1) {
      const u64 share = std::max<u64>(ceil_div(points.size(), omp_get_num_threads()), tiling_.table_cells());
      const Points<T, Dims> mine = points.part(omp_get_thread_num() * share, share);
      if (mine.size() != 0) {
        table.template open<pass>(0);
        for_each_batch(mine, [&](PointBatch& batch, u64 /*first*/) { table.template add<pass>(batch); });
        table.template merge<pass>(false);
      }
#pragma omp barrier
      return;
    }
    for (u64 first = 0; first < points.size(); first += piece_points_) {
      const Points<T, Dims> piece = points.part(first, piece_points_);
      // The pass before has left the only piece sorted.
      if (pass != Pass::wide_sums || piece.size() < points.size()) sort_chunks(piece);
      sum_tiles<pass>(ceil_div(piece.size(), chunk_points_), table);
    }
  }

  // Tile t of a chunk is [starts[t], starts[t + 1]) of the sorted points.
  Span<u32> starts_of(u64 chunk) const {
    return {&starts_[chunk * (tiling_.tiles() + 2)], tiling_.tiles() + 2};
  }

  // A counting sort of each chunk, which stays in the cache meanwhile.
  void sort_chunks(const Points<T, Dims>& piece) const {
    const Tiling<T, Dims> tiling = tiling_;  // a local copy, which the stores cannot alias
    Tiled<T, Dims>* const unsorted = &unsorted_[omp_get_thread_num() * chunk_points_];
    Sorted* const sorted = sorted_.data();
#pragma omp for schedule(dynamic)
    for (u64 first = 0; first < piece.size(); first += chunk_points_) {
      const Points<T, Dims> chunk = piece.part(first, chunk_points_);
      const Span<u32> starts = starts_of(first / chunk_points_);
      std::ranges::fill(starts, 0);
      starts[0] = first;
      for_each_batch(chunk, [&](const PointBatch& batch, u64 done) {
        simd<T, Dims>().pack(tiling, batch, &unsorted[done]);
        for (u64 i = done, end = done + batch.count; i < end; ++i) {
          ++starts[unsorted[i].tile + 2];
          __builtin_prefetch(&sorted[first + i], 1, 2);
        }
      });
      std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
      for (u64 i = 0; i < chunk.size(); ++i) sorted[starts[unsorted[i].tile + 1]++] = unsorted[i].packed();
    }
  }

  struct Task {
    u32 tile;
    u32 first_chunk;
    u32 end_chunk;
  };

  std::vector<Task> tasks_for(u32 chunks) const {
    std::vector<Task> tasks;
    std::vector<u32> points(tiling_.tiles());
    std::vector<u32> first_chunks(tiling_.tiles());
    for (u32 chunk = 0; chunk < chunks; ++chunk) {
      const Span<u32> starts = starts_of(chunk);
      for (u32 tile = 0; tile < tiling_.tiles(); ++tile) {
        points[tile] += starts[tile + 1] - starts[tile];
        if (points[tile] < (chunk + 1 == chunks ? 1 : task_points)) continue;
        tasks.push_back({tile, std::exchange(first_chunks[tile], chunk + 1), chunk + 1});
        points[tile] = 0;
      }
    }
    return tasks;
  }

  template <Pass pass>
  void sum_tiles(u32 chunks, Table& table) const {
#pragma omp single
    tasks_ = tasks_for(chunks);
    const Tiling<T, Dims> tiling = tiling_;
#pragma omp for schedule(dynamic)
    for (const Task& task : tasks_) {
      const auto run_in = [&](u32 chunk) {
        return sorted_.span().slice(starts_of(chunk)[task.tile], starts_of(chunk)[task.tile + 1]);
      };
      table.template open<pass>(task.tile);
      PointBatch batch;
      batch.count = 0;
      const auto flush = [&] {
        table.template add<pass>(batch);
        batch.count = 0;
      };
      for (u32 chunk = task.first_chunk; chunk < task.end_chunk; ++chunk) {
        // Runs are too short for the hardware's prefetchers.
        const Span<Sorted> ahead = run_in(std::min(chunk + 2, task.end_chunk - 1)).slice(0, 128);
        for (u64 i = 0; i < ahead.size(); i += 64 / sizeof(Sorted)) __builtin_prefetch(&ahead[i]);
        __builtin_prefetch(&starts_of(std::min(chunk + 6, task.end_chunk - 1))[task.tile]);
        for (Span<Sorted> run = run_in(chunk); !run.empty();) {
          const u64 count = std::min<u64>(run.size(), batch.room - batch.count);
          simd<T, Dims>().unpack(tiling, run.data(), count, batch);
          run = run.slice(count, run.size());
          if (batch.count == batch.room) flush();
        }
      }
      flush();
      table.template merge<pass>(task.first_chunk == 0 && task.end_chunk == chunks);
    }
  }

  Setup setup_;
  Tiling<T, Dims> tiling_;
  int threads_;
  u64 piece_points_;
  u64 chunk_points_;
  u64 table_words_;
  Buffer<u64> tables_;
  Buffer<u32> scratch_;
  Buffer<Sorted> sorted_;
  Buffer<Tiled<T, Dims>> unsorted_;
  Buffer<u32> starts_;
  mutable std::vector<Task> tasks_;
};

TALLY_VARIANT(ByShape<BucketedFixedPoint>,
              .summary = "Points sorted by tile, and fixed-point sums that stay in L2",
              .role = Role::champion, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::grid_binning
