// Prints the answer of `tally solve` as a table, JSON or CSV.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <ostream>

#include "variants/linear_binning/problem/range.hpp"

namespace tally::linear_binning {
namespace {

u64 count_samples(const Data& data, const Result& result) {
  if (!data.reader) return data.input.samples.size();
  if (const std::optional<u64> bytes = data.reader->size()) return *bytes / sizeof(float);
  return result.rejected + std::llround(std::accumulate(result.bins.begin(), result.bins.end(), 0.0));
}

}  // namespace

void print_bins(std::ostream& out, const Data& data, const Result& result, const Params&, Format format) {
  const Range range = Range::of(data);
  const auto position = [&](u64 bin) { return range.position_of(bin, data.setup); };
  const std::string summary =
      fmt::format("{} samples, {} rejected as gaps or as outside the range of {} to {}",
                  count_samples(data, result), result.rejected, range.low, range.high);
  if (format == Format::json) {
    out << fmt::format("{{\"bins\": [{}], \"rejected\": {}, \"range\": [{}, {}]}}\n",
                       fmt::join(result.bins, ", "), result.rejected, range.low, range.high);
  } else if (format == Format::csv) {
    out << "bin,weight,position\n";
    for (u64 bin = 0; bin < result.bins.size(); ++bin)
      out << fmt::format("{},{},{}\n", bin, result.bins[bin], position(bin));
  } else {
    out << fmt::format("{:>8}  {:>20}  {}\n", "bin", "position", "weight");
    for (u64 bin = 0; bin < result.bins.size(); ++bin) {
      if (result.bins[bin] != 0)
        out << fmt::format("{:>8}  {:>20.15g}  {:.6f}\n", bin, position(bin), result.bins[bin]);
    }
    out << fmt::format("{}; empty bins of the {} are left out\n", summary, result.bins.size());
  }
  if (format != Format::table) note(summary);
}

}  // namespace tally::linear_binning
