#include "harness/feeds/staging.hpp"

#include <algorithm>

#include "harness/machine/device.hpp"

namespace tally {

Staging::Staging(const Problem& problem, Space space, const std::vector<AnyInput>& inputs)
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
  for (const u64 size : sizes) blocks_.emplace_back(space, size);
}

AnyInput Staging::place(const AnyInput& host, Placement placement) {
  for (const Block& block : blocks_) fill(block.space(), block.bytes(), guard_byte);
  copy_in(host, placement);
  placed_checksums_ = checksums();
  return view(host, placement);
}

void Staging::check_intact() const {
  if (checksums() != placed_checksums_) throw ChangedInput();
}

void Staging::delay_arrival() {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (i == saved_.size()) saved_.emplace_back(Space::device, blocks_[i].bytes().size());
    device::copy(saved_[i].bytes().data(), blocks_[i].bytes());
    device::fill(blocks_[i].bytes(), guard_byte);
  }
  device::wait_for_stream();
  device::spin_wait(250);
  for (std::size_t i = 0; i < blocks_.size(); ++i) device::copy(blocks_[i].bytes().data(), saved_[i].bytes());
}

void Staging::copy_in(const AnyInput& host, Placement placement) const {
  const std::vector<Column> columns = problem_.columns(host);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    copy(blocks_[i].space(), address(i, columns[i], placement), columns[i].bytes);
  }
}

AnyInput Staging::view(const AnyInput& host, Placement placement) const {
  std::vector<const std::byte*> addresses;
  for (const Column& column : problem_.columns(host))
    addresses.push_back(address(addresses.size(), column, placement));
  return problem_.relocate(host, addresses);
}

std::byte* Staging::address(std::size_t index, const Column& column, Placement placement) const {
  const Span<std::byte> room = blocks_[index].bytes();
  const u64 gap = placement.gap * column.element_bytes;
  return placement.from_end ? room.end() - gap - column.bytes.size() : room.begin() + gap;
}

std::vector<u64> Staging::checksums() const {
  std::vector<u64> sums;
  sums.reserve(blocks_.size());
  for (const Block& block : blocks_) sums.push_back(checksum(block));
  return sums;
}

}  // namespace tally
