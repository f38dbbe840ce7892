// The caller's arrays as the Buffers that champions write to.
#pragma once

#include "harness/api/buffer.hpp"

namespace tally::library {

Memory lend_bytes(Space space, Span<std::byte> bytes);

// The buffer frees nothing and cannot grow. It is aligned to its element only, which is all that a
// champion assumes of an output.
template <class T>
Buffer<T> lend(Space space, Span<T> array) {
  return Buffer<T>(lend_bytes(space, {reinterpret_cast<std::byte*>(array.data()), array.size_bytes()}));
}

}  // namespace tally::library
