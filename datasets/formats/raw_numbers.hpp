// Binary arrays of numbers: raw float32, and NumPy's .npy.
#pragma once

#include "harness/api/readers.hpp"

namespace tally::datasets {

struct RawNumbers {
  SharedReader bytes;  // without the header
  u64 item_bytes;
  void (*decode)(const std::byte* from, Span<double> to);
  bool is_native_float;
  std::optional<u64> header_count = {};  // how many numbers the header declares
  std::vector<u64> shape = {};
  bool by_columns = false;  // Fortran's order

  // Fills `to` from number `first` on, and returns how many it got, which is fewer only at the end. Follows
  // Reader::read's rules on threads and order. Throws InputError for a truncated file.
  u64 read(u64 first, Span<double> to) const;

  // Copies a pipe, so that it can be read more than once and by several threads.
  void make_seekable();
};

// Opens little-endian float32 with no header.
RawNumbers open_f32(SharedReader file);

bool is_npy(SharedReader& file);
// Opens an array of any real type, byte order and shape. Its numbers come in storage order.
RawNumbers open_npy(SharedReader file);

// The header to write before an array's bytes, such as npy_header("<f8", "3, 2").
std::string npy_header(std::string_view dtype, std::string_view shape);

}  // namespace tally::datasets
