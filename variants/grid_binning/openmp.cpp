// Privatization with OpenMP. Each thread runs the plain loop over its share of the points, into its own grid,
// so it needs no atomics. But a grid repays clearing and merging only if it gets about as many shares as it
// has cells, so a large one keeps few threads busy.

#include <omp.h>

#include "variants/grid_binning/detail/plain_loop.hpp"
#include "variants/linear_binning/detail/private_tables.hpp"

namespace tally::grid_binning {
namespace {

template <class T, u32 Dims>
class OpenMp {
 public:
  OpenMp(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup), grids_(setup.cells(), capacity << Dims, resources) {}

  void operator()(const Points<T, Dims>& points, Output& output, Stream) const {
    const u64 additions = points.size() << Dims;
    u64 rejected = 0;
#pragma omp parallel num_threads(grids_.threads_for(additions)) reduction(+ : rejected)
    {
      const int threads = std::min(omp_get_num_threads(), grids_.tables_for(additions));
      const int me = omp_get_thread_num();
      const u64 share = ceil_div(points.size(), threads);
      if (me < threads)  // the first grid is the output
        rejected +=
            bin_points(setup_, points.part(me * share, share), me == 0 ? output.bins.span() : grids_[me]);
#pragma omp barrier
      grids_.add_to(output.bins.span(), threads);
    }
    output.rejected[0] = rejected;
  }

 private:
  Setup setup_;
  linear_binning::PrivateTables<double> grids_;
};

TALLY_VARIANT(ByShape<OpenMp>, .summary = "One private grid per thread, then a merge",
              .sums = Summing::float64, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::grid_binning
