// Users' samples in, and generated samples and answers out.

#include "datasets/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <ostream>

#include "datasets/generate.hpp"
#include "datasets/numbers.hpp"
#include "variants/linear_binning/catalogue.hpp"
#include "variants/linear_binning/range.hpp"

namespace tally::linear_binning {
namespace {

static_assert(std::endian::native == std::endian::little, ".f32 files are little-endian");

bool is_raw(const std::string& path, const Params& params) {
  const std::string* const format = text_param(params, "format");
  if (format == nullptr) return datasets::extension_of(path) == ".f32";
  if (*format != "f32" && *format != "text")
    throw InputError(unknown_name("format", *format, {"f32", "text"}));
  return *format == "f32";
}

Range parse_range(const std::string& words) {
  const std::size_t space = std::min(words.find(' '), words.size());
  const auto low = datasets::parse_number(words.substr(0, space));
  const auto high = datasets::parse_number(words.substr(std::min(space + 1, words.size())));
  if (!low || !high || !std::isfinite(*low) || !std::isfinite(*high) || *low >= *high) {
    throw InputError("--range takes auto, or two finite numbers with LO below HI, not " + excerpt(words));
  }
  return {*low, *high};
}

template <class Values>
Data onto_grid(const Values& values, const std::string& file_name, const Params& params) {
  if (values.empty()) warn(file_name + " holds no samples");
  Data data{setup_from(params), {}, {}};
  const std::string* const words = text_param(params, "range");
  if (words == nullptr) {
    data.input.samples =
        datasets::generate<float>(data.storage, values.size(), [&](u64 i) { return values[i]; });
  } else {
    const Range range = *words == "auto" ? Range::around(values) : parse_range(*words);
    note(fmt::format("{}: bin 0 is at {} and bin {} at {}", file_name, range.low, data.setup.bins - 1,
                     range.high));
    data.input.samples = datasets::generate<float>(
        data.storage, values.size(), [&](u64 i) { return range.onto_grid(values[i], data.setup); });
  }
  const auto outside = std::ranges::count_if(data.input.samples, [top = data.setup.top()](float sample) {
    return std::isfinite(sample) && !on_grid(sample, top);
  });
  if (outside != 0) {
    warn(fmt::format(
        "{}: {} of {} samples are outside the grid and count as rejected; --range auto takes them all",
        file_name, outside, values.size()));
  }
  return data;
}

}  // namespace

Data read_samples(const std::string& path, const Params& params) {
  const bool raw = is_raw(path, params);
  datasets::File file = datasets::read_file(path);
  const std::string name = file.name;
  if (file.text().starts_with("\x93NUMPY")) {
    throw InputError(name + " is a NumPy file; save it raw with array.astype('<f4').tofile('samples.f32')");
  }
  if (!raw) return onto_grid(datasets::read_number_lines(std::move(file)), name, params);
  const std::string_view start = file.text().substr(0, 4096);
  const bool digits = start.find_first_not_of("0123456789+-.eE \r\n") == std::string_view::npos;
  if (digits && start.find('\n') != std::string_view::npos && !params.contains("format")) {
    throw InputError(name +
                     " is named as raw samples but looks like text; add --format text or --format f32");
  }
  if (file.bytes.size() % sizeof(float) != 0) {
    throw InputError(fmt::format("{} has {} bytes, which is not a whole number of 4-byte samples", name,
                                 file.bytes.size()));
  }
  return onto_grid(Buffer<float>(std::move(file.bytes)).span(), name, params);
}

void write_samples(std::ostream& out, const Data& data, const std::string& path) {
  const Span<const float> samples = data.input.samples;
  if (const std::string extension = datasets::extension_of(path);
      extension == ".txt" || extension == ".csv") {
    for (const float sample : samples) out << fmt::format("{:.9g}\n", sample);  // reads back as the same bits
  } else {
    out.write(reinterpret_cast<const char*>(samples.data()),
              static_cast<std::streamsize>(samples.size_bytes()));
  }
}

void print_bins(std::ostream& out, const Data& data, const Result& result, const Params&, bool json) {
  if (json) {
    out << fmt::format("{{\"bins\": [{}], \"rejected\": {}}}\n", fmt::join(result.bins, ", "),
                       result.rejected);
    return;
  }
  out << fmt::format("{:>8}  {}\n", "bin", "weight");
  for (std::size_t bin = 0; bin < result.bins.size(); ++bin) {
    if (result.bins[bin] != 0) out << fmt::format("{:>8}  {:.6f}\n", bin, result.bins[bin]);
  }
  out << fmt::format("{} samples, {} rejected; empty bins of the {} are left out\n",
                     data.input.samples.size(), result.rejected, result.bins.size());
}

}  // namespace tally::linear_binning
