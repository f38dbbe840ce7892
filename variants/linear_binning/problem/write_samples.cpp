#include <fmt/format.h>

#include <ostream>

#include "datasets/formats/files.hpp"
#include "datasets/formats/raw_numbers.hpp"
#include "variants/linear_binning/problem/catalogue.hpp"

namespace tally::linear_binning {

void write_samples(std::ostream& out, const Data& data, const std::string& path) {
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

}  // namespace tally::linear_binning
