#include "harness/feeds/staging.hpp"

#include <algorithm>

#include "harness/machine/caches.hpp"
#include "harness/machine/device.hpp"

namespace tally {

Staging::Staging(const Problem& problem, Space space, const std::vector<AnyInput>& inputs, bool protect)
    : problem_(problem) {
  constexpr u64 spare_elements = 1024;
  std::vector<u64> sizes;
  for (const AnyInput& input : inputs) {
    const std::vector<Column> columns = problem.columns(input);
    sizes.resize(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      sizes[i] = std::max(sizes[i], columns[i].bytes.size() + spare_elements * columns[i].element_bytes);
    }
  }
  for (const u64 size : sizes) blocks_.emplace_back(space, size, protect);
}

AnyInput Staging::place(const AnyInput& host, Placement placement) {
  const std::vector<Column> columns = problem_.columns(host);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const u64 first = offset(i, columns[i], placement);
    blocks_[i].write([&](Span<std::byte> room) {
      fill(blocks_[i].space(), room.slice(0, first), guard_byte);
      fill(blocks_[i].space(), room.slice(first + columns[i].bytes.size(), room.size()), guard_byte);
    });
  }
  copy_in(host, placement);
  placed_checksums_ = checksums();
  return view(host, placement);
}

void Staging::check_intact() const {
  if (std::ranges::any_of(blocks_, &InputBlock::was_written) || checksums() != placed_checksums_)
    throw ChangedInput();
}

void Staging::delay_arrival() {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (i == saved_.size()) saved_.emplace_back(Space::device, blocks_[i].bytes().size());
    blocks_[i].write([&](Span<std::byte> room) {
      device::copy(saved_[i].bytes().data(), room);
      device::fill(room, guard_byte);
    });
  }
  device::wait_for_stream();
  device::spin_wait(250);
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    blocks_[i].write([&](Span<std::byte> room) { device::copy(room.data(), saved_[i].bytes()); });
}

void Staging::copy_in(const AnyInput& host, Placement placement) const {
  const std::vector<Column> columns = problem_.columns(host);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    blocks_[i].write([&](Span<std::byte> room) {
      copy(blocks_[i].space(), room.data() + offset(i, columns[i], placement), columns[i].bytes);
    });
  }
}

void Staging::refresh(const AnyInput& host, const Parts& parts) const {
  const std::vector<Column> columns = problem_.columns(host);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Span<const std::byte> column = columns[i].bytes;
    blocks_[i].write([&](Span<std::byte> room) {
      for (const Span<const std::byte> part : parts) {
        if (part.begin() < column.begin() || part.begin() >= column.end()) continue;
        std::byte* const to = room.data() + offset(i, columns[i], {}) + (part.begin() - column.begin());
        copy(blocks_[i].space(), to, part);
        if (blocks_[i].space() == Space::host) evict_from_host_caches({to, part.size()});
      }
    });
  }
}

AnyInput Staging::view(const AnyInput& host, Placement placement) const {
  std::vector<const std::byte*> addresses;
  for (const Column& column : problem_.columns(host))
    addresses.push_back(blocks_[addresses.size()].bytes().data() +
                        offset(addresses.size(), column, placement));
  return problem_.relocate(host, addresses);
}

u64 Staging::offset(std::size_t index, const Column& column, Placement placement) const {
  const u64 gap = placement.gap * column.element_bytes;
  return placement.from_end ? blocks_[index].bytes().size() - gap - column.bytes.size() : gap;
}

std::vector<u64> Staging::checksums() const {
  std::vector<u64> sums;
  sums.reserve(blocks_.size());
  for (const InputBlock& block : blocks_) sums.push_back(checksum(block.space(), block.bytes()));
  return sums;
}

}  // namespace tally
