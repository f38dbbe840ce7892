// A name in a table of quotes, for C++ and CUDA.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tallybench {

// Its bytes in order, padded with zeros. An array of them is a column of names for tallybench.h.
template <std::size_t Bytes>
struct Name {
  static_assert(Bytes == 8 || Bytes == 16 || Bytes == 32, "a name has 8, 16 or 32 bytes");

  std::uint64_t words[Bytes / 8];
};

}  // namespace tallybench
