// Privatization with OpenMP. Each thread runs the plain loop over its share of the samples, into its own
// array, so it needs no atomics. The cost is the merge, for which the threads divide up the bins.

#include <omp.h>

#include "variants/linear_binning/detail/plain_loop.hpp"
#include "variants/linear_binning/detail/private_tables.hpp"

namespace tally::linear_binning {
namespace {

class OpenMp {
 public:
  OpenMp(const Setup& setup, u64 capacity, Resources& resources) : tables_(setup.bins, capacity, resources) {}

  void operator()(Input input, Output& output, Stream) const {
    const Span<double> bins = output.bins.span();
    u64 rejected = 0;
#pragma omp parallel num_threads(tables_.threads_for(input.samples.size())) reduction(+ : rejected)
    {
      const int threads = std::min(omp_get_num_threads(), tables_.tables_for(input.samples.size()));
      const int me = omp_get_thread_num();
      const u64 share = ceil_div(input.samples.size(), threads);
      if (me < threads) {
        const Span<double> mine = me == 0 ? bins : tables_[me];  // the first array is the output
        rejected += bin_samples(input.samples.slice(me * share, (me + 1) * share), mine);
      }
#pragma omp barrier
      tables_.add_to(bins, threads);
    }
    output.rejected[0] = rejected;
  }

 private:
  PrivateTables<double> tables_;
};

TALLY_VARIANT(OpenMp, .summary = "One private array per thread, then a merge", .sums = Summing::float64,
              .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::linear_binning
