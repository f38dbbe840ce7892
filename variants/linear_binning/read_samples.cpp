// A user's samples: a binary file, which is streamed, or a table.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "datasets/generate.hpp"
#include "datasets/numbers.hpp"
#include "datasets/raw_numbers.hpp"
#include "datasets/sample_table.hpp"
#include "variants/linear_binning/catalogue.hpp"
#include "variants/linear_binning/range.hpp"

namespace tally::linear_binning {
namespace {

using datasets::RawNumbers;

// A part of a binary file as doubles, small enough to stay in L1.
using Batch = std::array<double, 2048>;

std::string format_of(SharedReader& file, const std::string& path, const Params& params) {
  const std::string* const given = text_param(params, "format");
  const std::vector<std::string> known = {"f32", "npy", "text"};
  if (given != nullptr && std::ranges::count(known, *given) == 0)
    throw InputError(unknown_name("format", *given, known));
  if (datasets::is_npy(file)) return "npy";
  if (given != nullptr) return *given;
  const std::string extension = datasets::extension_of(path);
  if (extension == ".npz")
    throw InputError(file->name() + " is an archive of arrays; save one of them with np.save");
  if (extension != ".f32") return extension == ".npy" ? "npy" : "text";
  const std::string start = peek(file, 4096);
  if (start.find_first_not_of("0123456789+-.eE \r\n") == std::string::npos &&
      start.find('\n') != std::string::npos)
    throw InputError(file->name() +
                     " is named as raw samples but looks like text; add --format text or --format f32");
  return "f32";
}

// What --range asks for.
struct WantedRange {
  bool automatic = false;
  std::optional<Range> range;

  explicit WantedRange(const Params& params) {
    const std::string* const words = text_param(params, "range");
    automatic = words != nullptr && *words == "auto";
    if (words == nullptr || automatic) return;
    const std::size_t space = std::min(words->find(' '), words->size());
    const auto low = datasets::parse_number(words->substr(0, space));
    const auto high = datasets::parse_number(words->substr(std::min(space + 1, words->size())));
    if (!low || !high || !std::isfinite(*low) || !std::isfinite(*high) || *low >= *high)
      throw InputError("--range takes auto, or two finite numbers with LO below HI, not " + excerpt(*words));
    range = {*low, *high};
  }

  void announce(const std::string& file_name, const Setup& setup) const {
    if (range)
      note(fmt::format("{}: bin 0 is at {} and bin {} at {}", file_name, range->low, setup.bins - 1,
                       range->high));
  }

  float sample_of(double value, const Setup& setup) const {
    return range ? range->onto_grid(value, setup) : static_cast<float>(value);
  }
};

class Converted final : public Reader {
 public:
  Converted(RawNumbers numbers, const WantedRange& wanted, const Setup& setup)
      : Reader(numbers.bytes->name()), numbers_(std::move(numbers)), wanted_(wanted), setup_(setup) {}

  std::optional<u64> size() const override {
    const std::optional<u64> bytes = numbers_.bytes->size();
    return bytes ? std::optional(*bytes / numbers_.each * sizeof(float)) : std::nullopt;
  }

  // The harness reads whole samples.
  u64 read(u64 offset, Span<std::byte> to) override {
    const Span<float> samples(reinterpret_cast<float*>(to.data()), to.size() / sizeof(float));
    Batch batch;
    u64 done = 0;
    for (u64 got = 1; done < samples.size() && got != 0; done += got) {
      got = numbers_.read(offset / sizeof(float) + done,
                          {batch.data(), std::min(batch.size(), samples.size() - done)});
      for (u64 i = 0; i < got; ++i) samples[done + i] = wanted_.sample_of(batch[i], setup_);
    }
    return done * sizeof(float);
  }

 private:
  RawNumbers numbers_;
  WantedRange wanted_;
  Setup setup_;
};

Range range_of(const RawNumbers& numbers) {
  std::vector<double> extremes;
  std::mutex mutex;
  parallel_for(numbers.bytes->size().value_or(0) / numbers.each, u64{1} << 20, [&](u64 first, u64 last) {
    Range range = Range::none();
    Batch batch;
    for (; first < last; first += batch.size()) {
      const Span<double> values(batch.data(), std::min(batch.size(), last - first));
      numbers.read(first, values);
      range.take_in(values);
    }
    const std::scoped_lock lock(mutex);
    extremes.insert(extremes.end(), {range.low, range.high});
  });
  return Range::around(extremes);
}

SharedReader as_samples(RawNumbers numbers, WantedRange wanted, const Setup& setup) {
  if (wanted.automatic) {
    numbers.give_size();
    wanted.range = range_of(numbers);
  }
  wanted.announce(numbers.bytes->name(), setup);
  if (numbers.bytes->size() == 0) warn(numbers.bytes->name() + " holds no samples");
  const bool length_checked = numbers.bytes->size() || !numbers.stated;
  if (numbers.float32 && !wanted.range && length_checked) return numbers.bytes;
  return std::make_shared<Converted>(std::move(numbers), wanted, setup);
}

void read_table(const SharedReader& file, WantedRange wanted, const Params& params, Data& data) {
  const std::vector<double> values = datasets::read_sample_table(file, params);
  if (values.empty()) warn(file->name() + " holds no samples");
  if (wanted.automatic) wanted.range = Range::around(values);
  wanted.announce(file->name(), data.setup);
  data.input.samples = datasets::generate<float>(
      data.storage, values.size(), [&](u64 i) { return wanted.sample_of(values[i], data.setup); });
  const auto outside = std::ranges::count_if(data.input.samples, [top = data.setup.top()](float sample) {
    return std::isfinite(sample) && !on_grid(sample, top);
  });
  if (outside != 0) {
    warn(fmt::format(
        "{}: {} of {} samples are outside the grid and count as rejected; --range auto takes them all",
        file->name(), outside, values.size()));
  }
}

}  // namespace

std::vector<OptionSpec> file_options() {
  std::vector<OptionSpec> options = {
      {"bins", "N", "Grid points, at 0 to N-1 (default 4001)"},
      {"range", "LO HI|auto", "Map this range of values, or the finite extremes, onto the grid", 2, "auto"},
      {"format", "f32|npy|text",
       "How the file is stored (default: f32 if it is named so, npy if it is marked so)"}};
  std::ranges::move(datasets::sample_table_options(), std::back_inserter(options));
  return options;
}

Data read_samples(const std::string& path, const Params& params) {
  const WantedRange wanted(params);
  Data data{setup_from(params), {}, {}};
  SharedReader file = open_file(path);
  const std::string format = format_of(file, path, params);
  if (format == "text") {
    read_table(file, wanted, params, data);
    return data;
  }
  for (const OptionSpec& option : datasets::sample_table_options()) {
    if (params.contains(option.name))
      throw InputError(
          fmt::format("--{} is for a table, and {} holds binary numbers", option.name, file->name()));
  }
  data.reader =
      as_samples(format == "npy" ? datasets::open_npy(file) : datasets::open_f32(file), wanted, data.setup);
  return data;
}

}  // namespace tally::linear_binning
