// Reads a user's samples from a binary file, which is streamed, or from a table.

#include <algorithm>
#include <array>
#include <mutex>

#include "datasets/formats/compression.hpp"
#include "datasets/formats/raw_numbers.hpp"
#include "datasets/formats/reject.hpp"
#include "datasets/generators/generate.hpp"
#include "datasets/tables/sample_table.hpp"
#include "variants/linear_binning/problem/in_float64.hpp"

namespace tally::linear_binning {
namespace {

using datasets::RawNumbers;
using datasets::reject;

// A part of a binary file as doubles, small enough to stay in L1.
using Batch = std::array<double, 2048>;

// Also wraps a compressed file in a decompressor. Raw samples could start with any magic number, so they
// count as compressed only if their name says so.
std::string detect_format(SharedReader& file, const std::string& path, const Params& params) {
  const std::string* const given = text_param(params, "format");
  const std::vector<std::string> known = {"f32", "npy", "text"};
  if (given != nullptr && std::ranges::count(known, *given) == 0)
    throw InputError(unknown_name("format", *given, known));
  std::string extension = datasets::extension_of(path);
  const bool named_as_compressed =
      std::ranges::count(std::array{".gz", ".xz", ".bz2", ".zst"}, extension) != 0;
  if (named_as_compressed) extension = datasets::extension_of(path.substr(0, path.size() - extension.size()));
  if (named_as_compressed || (given != nullptr ? *given != "f32" : extension != ".f32"))
    file = datasets::unpacked(std::move(file));
  if (datasets::is_npy(file)) return "npy";
  if (given != nullptr) return *given;
  if (extension == ".npz") reject("{} is an archive of arrays; save one of them with np.save", file->name());
  if (extension != ".f32") return extension == ".npy" ? "npy" : "text";
  const std::string start = peek(file, 4096);
  if (start.find_first_not_of("0123456789+-.eE \r\n") == std::string::npos &&
      start.find('\n') != std::string::npos)
    reject("{} is named as raw samples but looks like text; add --format text or --format f32", file->name());
  return "f32";
}

// Streams numbers of any type as float32 positions on the grid.
class GridReader final : public Reader {
 public:
  GridReader(RawNumbers numbers, Range range, const Setup& setup)
      : Reader(numbers.bytes->name()), numbers_(std::move(numbers)), range_(range), setup_(setup) {}

  std::optional<u64> size() const override {
    const std::optional<u64> bytes = numbers_.bytes->size();
    return bytes ? std::optional(*bytes / numbers_.item_bytes * sizeof(float)) : std::nullopt;
  }

  // The harness never asks for part of a sample.
  u64 read(u64 offset, Span<std::byte> to) override {
    const Span<float> samples(reinterpret_cast<float*>(to.data()), to.size() / sizeof(float));
    const auto onto_grid = range_.onto_grid(setup_);
    Batch batch;
    u64 done = 0;
    for (u64 got = 1; done < samples.size() && got != 0; done += got) {
      got = numbers_.read(offset / sizeof(float) + done,
                          {batch.data(), std::min(batch.size(), samples.size() - done)});
      for (u64 i = 0; i < got; ++i) samples[done + i] = onto_grid(batch[i]);
    }
    return done * sizeof(float);
  }

 private:
  RawNumbers numbers_;
  Range range_;
  Setup setup_;
};

Range range_of(const RawNumbers& numbers) {
  std::vector<double> extremes;
  std::mutex mutex;
  parallel_for(numbers.bytes->size().value_or(0) / numbers.item_bytes, u64{1} << 20,
               [&](u64 first, u64 last) {
                 Range range = Range::none();
                 Batch batch;
                 for (; first < last; first += batch.size()) {
                   const Span<double> values(batch.data(), std::min(batch.size(), last - first));
                   numbers.read(first, values);
                   range.extend(values);
                 }
                 const std::scoped_lock lock(mutex);
                 extremes.insert(extremes.end(), {range.low, range.high});
               });
  return Range::around(extremes);
}

// A compressed file that is no pipe may be shared among MPI's ranks, and then it is read twice.
Range open_numbers(RawNumbers numbers, std::optional<Range> given, bool is_pipe, Data& data) {
  if (std::ranges::count_if(numbers.shape, [](u64 length) { return length > 1; }) > 1) {
    note(fmt::format("{}: all {} numbers of its {} dimensions are samples", numbers.bytes->name(),
                     numbers.header_count.value_or(0), numbers.shape.size()));
  }
  if (!given || (!is_pipe && !numbers.is_native_float)) numbers.make_seekable();
  const Range range = given ? *given : range_of(numbers);
  if (!numbers.is_native_float) {
    bin_in_float64(data, range, numbers.header_count.value_or(0), numbers.bytes->size().has_value(),
                   [numbers](u64 first, Span<double> to) { numbers.read(first, to); });
  }
  const bool length_checked = numbers.bytes->size() || !numbers.header_count;
  data.reader = numbers.bytes;
  if (!numbers.is_native_float || !range.is_grid(data.setup) || !length_checked)
    data.reader = std::make_shared<GridReader>(std::move(numbers), range, data.setup);
  return range;
}

Range read_table(const SharedReader& file, std::optional<Range> given, const Params& params, Data& data) {
  const auto kept = std::make_shared<const std::vector<double>>(datasets::read_sample_table(file, params));
  const std::vector<double>& values = *kept;
  const Range range = given ? *given : Range::around(values);
  bin_in_float64(data, range, values.size(), true,
                 [kept](u64 first, Span<double> to) { std::copy_n(&(*kept)[first], to.size(), to.begin()); });
  const auto onto_grid = range.onto_grid(data.setup);
  data.input.samples =
      datasets::generate<float>(data.storage, values.size(), [&](u64 i) { return onto_grid(values[i]); });
  return range;
}

}  // namespace

std::vector<OptionSpec> file_options() {
  std::vector<OptionSpec> options = {
      {"bins", "N", "Grid points (default 4001)"},
      {"range", "LO HI|auto", "Where the first and last bin lie (default auto: at the extremes)", 2, "auto"},
      {"format", "f32|npy|text",
       "How the file is stored (default: f32 if it is named so, npy if it is marked so)"}};
  std::ranges::move(datasets::sample_table_options(), std::back_inserter(options));
  return options;
}

Data read_samples(const std::string& path, const Params& params) {
  const std::optional<Range> given =
      Range::parse(params.contains("range") ? *text_param(params, "range") : "auto");
  Data data{setup_from(params), {}, {}};
  SharedReader file = open_file(path);
  const bool is_pipe = !file->size();
  const std::string format = detect_format(file, path, params);
  for (const OptionSpec& option : datasets::sample_table_options()) {
    if (format != "text" && params.contains(option.name))
      reject("--{} is for a table, and {} holds binary numbers", option.name, file->name());
  }
  const Range range = format == "text"  ? read_table(file, given, params, data)
                      : format == "npy" ? open_numbers(datasets::open_npy(file), given, is_pipe, data)
                                        : open_numbers(datasets::open_f32(file), given, is_pipe, data);
  data.labels = range.as_labels();
  return data;
}

}  // namespace tally::linear_binning
