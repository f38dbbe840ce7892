#include "harness/machine/input_block.hpp"

#include <sys/mman.h>

#include <system_error>
#include <vector>

#include "harness/machine/faults.hpp"

namespace tally {
namespace {

std::vector<InputBlock*> protected_blocks;  // changes only while no variant runs

bool allow(Span<std::byte> pages, int access) { return mprotect(pages.data(), pages.size(), access) == 0; }

}  // namespace

bool InputBlock::let_through(const std::byte* address) {
  for (InputBlock* block : protected_blocks) {
    if (address < block->bytes().begin() || address >= block->bytes().end()) continue;
    block->written_ = true;
    return allow(block->plain_->bytes(), PROT_READ | PROT_WRITE);
  }
  return false;
}

InputBlock::InputBlock(Space space, u64 least_bytes, bool protect)
    : space_(space), protects_pages_(protect && space == Space::host) {
  if (protect && space == Space::device) mapped_ = device::map_twice(least_bytes);
  if (!mapped_) plain_ = std::make_unique<Block>(space, least_bytes);
  if (!protects_pages_) return;
  repair_faults<SIGSEGV, let_through>();
  protected_blocks.push_back(this);
}

InputBlock::~InputBlock() {
  if (protects_pages_) std::erase(protected_blocks, this);
}

// It changes the access to all pages at once, which keeps huge pages whole.
void InputBlock::write(const std::function<void(Span<std::byte>)>& work) const {
  const Span<std::byte> all = mapped_ ? mapped_->writable : plain_->bytes();
  const auto set = [&](int access) {
    if (protects_pages_ && !allow(all, access))
      throw std::system_error(errno, std::generic_category(), "cannot protect the input");
  };
  set(PROT_READ | PROT_WRITE);
  work(all);
  set(PROT_READ);
}

}  // namespace tally
