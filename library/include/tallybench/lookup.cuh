// Looks names up in a table from your own kernel: two loads, and no loop or synchronisation. The view of a
// CPU table works in the same way in host code, which needs no CUDA compiler. C++17.
#pragma once

#include "name.hpp"
#include "name_hash.hpp"
#include "tallybench.h"

namespace tallybench {

using TableView = tallybench_table_view;

// The quote of a name that is not found is zero, so that it can be added anyway.
struct Found {
  tallybench_quote quote;
  bool found;
};

namespace detail {

template <std::size_t Bytes>
struct alignas(16) Slot {
  tallybench_quote quote;
  Name<Bytes> name;
};

template <std::size_t Bytes>
TALLYBENCH_HOST_DEVICE std::uint32_t slot_of(const TableView& table, const Name<Bytes>& name) {
  const PerfectHash perfect{table.seed, table.bucket_count, table.slot_count};
  const std::uint64_t hash = hash_name(name.words, table.seed);
  return perfect.slot_of(hash, table.pilots[perfect.bucket_of(hash)]);
}

// Its loop has a fixed length, so that the name stays in registers.
template <std::size_t Bytes>
TALLYBENCH_HOST_DEVICE Name<Bytes> padded(const char* text, std::size_t length) {
  Name<Bytes> name = {};
  for (std::size_t i = 0; i < Bytes; ++i) {
    if (i < length) name.words[i / 8] |= std::uint64_t{static_cast<unsigned char>(text[i])} << i % 8 * 8;
  }
  return name;
}

}  // namespace detail

// A name of another width than the table's is not found.
template <std::size_t Bytes>
TALLYBENCH_HOST_DEVICE Found find(const TableView& table, const Name<Bytes>& name) {
  if (table.name_bytes != Bytes || table.name_count == 0) return {};
  const auto slot = static_cast<const detail::Slot<Bytes>*>(table.slots)[detail::slot_of(table, name)];
  std::uint64_t differing = 0;
  for (std::size_t w = 0; w < Bytes / 8; ++w) differing |= slot.name.words[w] ^ name.words[w];
  return differing == 0 ? Found{slot.quote, true} : Found{};
}

// For a name that is not yet padded, at any address. One longer than the table's width is not found.
TALLYBENCH_HOST_DEVICE inline Found find(const TableView& table, const char* text, std::size_t length) {
  if (length > table.name_bytes) return {};
  if (table.name_bytes == 8) return find(table, detail::padded<8>(text, length));
  if (table.name_bytes == 16) return find(table, detail::padded<16>(text, length));
  return find(table, detail::padded<32>(text, length));
}

}  // namespace tallybench
