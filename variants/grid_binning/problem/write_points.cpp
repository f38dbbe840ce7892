// For `tally generate`: one row for each point, with its coordinates and then its weight.

#include <fmt/format.h>

#include <ostream>

#include "datasets/formats/files.hpp"
#include "datasets/formats/raw_numbers.hpp"
#include "variants/grid_binning/problem/catalogue.hpp"

namespace tally::grid_binning {
namespace {

template <class T>
void write_rows(std::ostream& out, const Input& input, u32 dims, bool as_text) {
  if (as_text) {
    out << std::string_view("x,y,z,").substr(0, u64{2} * dims) << "weight\n";
  } else {
    out << datasets::npy_header(fmt::format("<f{}", sizeof(T)),
                                fmt::format("{}, {}", input.points, dims + 1));
  }
  for (u64 i = 0; i < input.points; ++i) {
    for (u32 c = 0; c <= dims; ++c) {
      const Column column = c < dims ? input.coordinates[c] : input.weights;
      const T number = input.from<T>(column)[i * input.strides[column.array]];
      if (as_text) {
        out << fmt::format("{}{}", double{number}, c < dims ? ',' : '\n');
      } else {
        out.write(reinterpret_cast<const char*>(&number), sizeof number);
      }
    }
  }
}

}  // namespace

void write_points(std::ostream& out, const Data& data, const std::string& path) {
  const std::string extension = datasets::extension_of(path);
  (data.setup.bits == 32
       ? write_rows<float>
       : write_rows<double>)(out, data.input, data.setup.dims, extension == ".csv" || extension == ".txt");
}

}  // namespace tally::grid_binning
