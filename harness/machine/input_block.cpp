#include "harness/machine/input_block.hpp"

#include <sys/mman.h>

#include <csignal>
#include <system_error>
#include <vector>

namespace tally {
namespace {

bool allow(Span<std::byte> pages, int access) { return mprotect(pages.data(), pages.size(), access) == 0; }

}  // namespace

struct SigsegvHandler {
  static inline std::vector<InputBlock*> blocks;  // changes only while no variant runs
  static inline struct sigaction previous{};

  // Returning from the handler retries the access. It then succeeds, or reaches the previous handler.
  static void on_fault(int signal, siginfo_t* info, void* /*context*/) {
    const auto* const address = static_cast<const std::byte*>(info->si_addr);
    for (InputBlock* block : blocks) {
      const Span<std::byte> pages = block->plain_->bytes();
      if (info->si_code <= 0 || address < pages.begin() || address >= pages.end()) continue;
      block->written_ = true;
      if (allow(pages, PROT_READ | PROT_WRITE)) return;
    }
    sigaction(signal, &previous, nullptr);
    if (info->si_code <= 0) raise(signal);  // it came from kill(), so there is no access to retry
  }

  static void watch(InputBlock* block) {
    [[maybe_unused]] static const int once = [] {
      struct sigaction action{};
      action.sa_sigaction = on_fault;
      action.sa_flags = SA_SIGINFO | SA_ONSTACK;
      return sigaction(SIGSEGV, &action, &previous);
    }();
    blocks.push_back(block);
  }
};

InputBlock::InputBlock(Space space, u64 least_bytes, bool protect)
    : space_(space), protects_pages_(protect && space == Space::host) {
  if (protect && space == Space::device) mapped_ = device::map_twice(least_bytes);
  if (!mapped_) plain_ = std::make_unique<Block>(space, least_bytes);
  if (protects_pages_) SigsegvHandler::watch(this);
}

InputBlock::~InputBlock() {
  if (protects_pages_) std::erase(SigsegvHandler::blocks, this);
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
