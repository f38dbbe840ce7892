// A view of an array that kernels can take by value. CUDA 12.0 has no cuda::std::span.
#pragma once

#include <type_traits>

#include "harness/api/types.hpp"

namespace tally {

template <class T>
class Span {
 public:
  using Element = T;

  constexpr Span() = default;
  TALLY_HOST_DEVICE constexpr Span(T* data, u64 size) : data_(data), size_(size) {}
  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  TALLY_HOST_DEVICE constexpr Span(Span<U> other) : data_(other.data()), size_(other.size()) {}

  TALLY_HOST_DEVICE constexpr T* data() const { return data_; }
  TALLY_HOST_DEVICE constexpr u64 size() const { return size_; }
  TALLY_HOST_DEVICE constexpr u64 size_bytes() const { return size_ * sizeof(T); }
  TALLY_HOST_DEVICE constexpr bool empty() const { return size_ == 0; }
  TALLY_HOST_DEVICE constexpr T* begin() const { return data_; }
  TALLY_HOST_DEVICE constexpr T* end() const { return data_ + size_; }
  TALLY_HOST_DEVICE constexpr T& operator[](u64 i) const { return data_[i]; }

  // Elements [first, last), cut off at the end of the span.
  TALLY_HOST_DEVICE constexpr Span slice(u64 first, u64 last) const {
    const u64 stop = last < size_ ? last : size_;
    const u64 start = first < stop ? first : stop;
    return {data_ + start, stop - start};
  }

  // How many elements come before the first address that is a multiple of `alignment`.
  TALLY_HOST_DEVICE u64 head_size(u64 alignment) const {
    const u64 address = reinterpret_cast<std::uintptr_t>(data_);
    const u64 head = (alignment - address % alignment) % alignment / sizeof(T);
    return head < size_ ? head : size_;
  }

 private:
  T* data_ = nullptr;
  u64 size_ = 0;
};

}  // namespace tally
