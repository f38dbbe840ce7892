#include "variants/linear_binning/problem/catalogue.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <ostream>

#include "datasets/formats/files.hpp"
#include "datasets/formats/raw_numbers.hpp"
#include "harness/api/define_problem.hpp"
#include "variants/linear_binning/problem/range.hpp"

namespace tally::linear_binning {
namespace {

void write(std::ostream& out, const Data& data, const std::string& path) {
  const Span<const float> samples = data.input.samples;
  const std::string extension = datasets::extension_of(path);
  if (extension == ".txt" || extension == ".csv") {
    for (const float sample : samples) out << fmt::format("{:.9g}\n", sample);  // reads back as the same bits
    return;
  }
  if (extension == ".npy") out << datasets::npy_header("<f4", fmt::format("{},", samples.size()));
  out.write(reinterpret_cast<const char*>(samples.data()),
            static_cast<std::streamsize>(samples.size_bytes()));
}

u64 count_samples(const Data& data, const Result& result) {
  if (!data.reader) return data.input.samples.size();
  if (const std::optional<u64> bytes = data.reader->size()) return *bytes / sizeof(float);
  return result.rejected + std::llround(std::accumulate(result.bins.begin(), result.bins.end(), 0.0));
}

void print(std::ostream& out, const Data& data, const Result& result, const Params&, Format format) {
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

TALLY_PROBLEM(.summary = "Spread float32 samples over grid points with linear weights",
              .size_step = sizeof(float), .params = {{"bins", 4001, fewest_bins, most_bins}},
              .datasets = all_datasets(), .cases = all_cases(), .options = file_options(),
              .read = read_samples, .write = write, .print = print);

}  // namespace
}  // namespace tally::linear_binning
