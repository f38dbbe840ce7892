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

AnyInput Staging::place(const AnyInput& host, Position position) {
  for (const Block& block : blocks_) fill(block.space(), block.bytes(), guard_byte);
  copy_in(host, position);
  sealed_ = checksums();
  return view(host, position);
}

void Staging::check_intact() const {
  if (checksums() != sealed_) throw ChangedInput();
}

void Staging::withhold() {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (i == withheld_.size()) withheld_.emplace_back(Space::device, blocks_[i].bytes().size());
    device::copy(withheld_[i].bytes().data(), blocks_[i].bytes());
    device::fill(blocks_[i].bytes(), guard_byte);
  }
  device::wait_for_stream();
  device::stall(250);
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    device::copy(blocks_[i].bytes().data(), withheld_[i].bytes());
}

void Staging::copy_in(const AnyInput& host, Position position) const {
  const std::vector<Column> columns = problem_.columns(host);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    copy(blocks_[i].space(), address(i, columns[i], position), columns[i].bytes);
  }
}

AnyInput Staging::view(const AnyInput& host, Position position) const {
  std::vector<const std::byte*> addresses;
  for (const Column& column : problem_.columns(host))
    addresses.push_back(address(addresses.size(), column, position));
  return problem_.relocate(host, addresses);
}

std::byte* Staging::address(std::size_t index, const Column& column, Position position) const {
  const Span<std::byte> room = blocks_[index].bytes();
  const u64 gap = position.gap * column.element_bytes;
  return position.from_end ? room.end() - gap - column.bytes.size() : room.begin() + gap;
}

std::vector<u64> Staging::checksums() const {
  std::vector<u64> sums;
  sums.reserve(blocks_.size());
  for (const Block& block : blocks_) sums.push_back(checksum(block));
  return sums;
}

}  // namespace tally
