// Buffers in heap memory of their exact size, in place of harness/machine/resources.cpp. ASan does not
// see the ends of the mappings that the program uses.

#include <algorithm>
#include <cstring>
#include <new>

#include "harness/api/errors.hpp"
#include "harness/api/resources.hpp"

namespace tally {
namespace {

constexpr std::align_val_t alignment{256};
constexpr u64 most_bytes = u64{256} << 20;

}  // namespace

class Ledger {};

Memory::Memory(std::shared_ptr<Ledger> ledger, Space space, u64 bytes)
    : ledger_(std::move(ledger)), space_(space), used_(bytes) {
  if (bytes > most_bytes) throw OutOfMemory("host", bytes, most_bytes);
  room_ = {static_cast<std::byte*>(::operator new(bytes, alignment)), bytes};
  std::memset(room_.data(), static_cast<int>(poison_byte), bytes);
}

Memory::~Memory() { ::operator delete(room_.data(), alignment); }

void Memory::resize_bytes(u64 bytes) {
  if (!ledger_) throw std::logic_error("only a buffer from Resources can be resized");
  Memory moved(ledger_, space_, bytes);
  std::memcpy(moved.room_.data(), room_.data(), std::min(used_, bytes));
  swap(moved);
}

void Memory::use_bytes(u64 bytes) { resize_bytes(bytes); }

Resources::Resources(Space space, int threads, Tuning tuning)
    : ledger_(std::make_shared<Ledger>()), space_(space), threads_(threads), tuning_(std::move(tuning)) {}

}  // namespace tally
