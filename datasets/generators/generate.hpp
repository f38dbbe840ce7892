#pragma once

#include "harness/api/parallel.hpp"
#include "harness/api/problem.hpp"

namespace tally::datasets {

// A new array whose element i is `element(i)`, filled by all threads.
template <class T, class Element>
Span<const T> generate(Storage& storage, u64 count, Element element) {
  const Span<T> array = storage.allocate<T>(count);
  parallel_for(count, u64{1} << 20, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; ++i) array[i] = static_cast<T>(element(i));
  });
  return array;
}

}  // namespace tally::datasets
