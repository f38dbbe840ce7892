// A binary file of numbers of one type.
#pragma once

#include "harness/api/readers.hpp"

namespace tally::datasets {

struct RawNumbers {
  SharedReader bytes;  // theirs alone
  u64 each = sizeof(float);
  void (*decode)(const std::byte* from, Span<double> to) = nullptr;
  bool float32 = false;            // the bytes are this machine's floats
  std::optional<u64> stated = {};  // how many a header says that there are

  // Fills `to` from number `first` on, unless the file ends, and returns how many it got. The rules of
  // Reader::read on threads and order hold. Throws InputError for a file that is cut off.
  u64 read(u64 first, Span<double> to) const;

  // Lets them be read more than once, and by threads.
  void give_size();
};

// Little-endian float32 with no header.
RawNumbers open_f32(SharedReader file);

bool is_npy(SharedReader& file);
// A NumPy array of any real type, byte order and shape, in the order in which it is stored.
RawNumbers open_npy(SharedReader file);

}  // namespace tally::datasets
