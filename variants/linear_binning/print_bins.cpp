// The answer of `tally solve`, as a table, JSON or CSV.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <ostream>

#include "variants/linear_binning/catalogue.hpp"

namespace tally::linear_binning {
namespace {

u64 count_samples(const Data& data, const Result& result) {
  if (!data.reader) return data.input.samples.size();
  if (const std::optional<u64> bytes = data.reader->size()) return *bytes / sizeof(float);
  return result.rejected + std::llround(std::accumulate(result.bins.begin(), result.bins.end(), 0.0));
}

}  // namespace

void print_bins(std::ostream& out, const Data& data, const Result& result, const Params& params,
                Format format) {
  const u64 samples = count_samples(data, result);
  // A table's reader has said so already.
  const std::string* const range = text_param(params, "range");
  if (data.reader && result.rejected != 0 && (range == nullptr || *range != "auto")) {
    warn(fmt::format(
        "{}: {} of {} samples are outside the grid or not finite, and count as rejected; --range auto "
        "takes all that are finite",
        data.reader->name(), result.rejected, samples));
  }
  if (format == Format::json) {
    out << fmt::format("{{\"bins\": [{}], \"rejected\": {}}}\n", fmt::join(result.bins, ", "),
                       result.rejected);
  } else if (format == Format::csv) {
    out << "bin,weight\n";
    for (std::size_t bin = 0; bin < result.bins.size(); ++bin)
      out << fmt::format("{},{}\n", bin, result.bins[bin]);
    note(fmt::format("{} samples, {} rejected", samples, result.rejected));
  } else {
    out << fmt::format("{:>8}  {}\n", "bin", "weight");
    for (std::size_t bin = 0; bin < result.bins.size(); ++bin) {
      if (result.bins[bin] != 0) out << fmt::format("{:>8}  {:.6f}\n", bin, result.bins[bin]);
    }
    out << fmt::format("{} samples, {} rejected; empty bins of the {} are left out\n", samples,
                       result.rejected, result.bins.size());
  }
}

}  // namespace tally::linear_binning
