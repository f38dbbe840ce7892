#include "harness/machine/mapping.hpp"

#include <sys/mman.h>

#include <csignal>

namespace tally {

struct SigbusHandler {
  static inline std::atomic<Mapping*> newest = nullptr;
  static inline struct sigaction previous{};

  // Returning from the handler retries the access. It then reads zeros, or reaches the previous handler if
  // the address is not ours.
  static void on_fault(int signal, siginfo_t* info, void* /*context*/) {
    Mapping* const mapping = newest;
    const auto* const address = static_cast<const std::byte*>(info->si_addr);
    if (mapping != nullptr && address >= mapping->pages_.begin() && address < mapping->pages_.end() &&
        mmap(mapping->pages_.data(), mapping->pages_.size(), PROT_READ,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
      mapping->fault_ = address;
      return;
    }
    sigaction(signal, &previous, nullptr);
    if (info->si_code <= 0) raise(signal);  // it came from kill(), so there is no access to retry
  }

  static void install() {
    [[maybe_unused]] static const int once = [] {
      struct sigaction action{};
      action.sa_sigaction = on_fault;
      action.sa_flags = SA_SIGINFO;
      return sigaction(SIGBUS, &action, &previous);
    }();
  }
};

Mapping::Mapping(const InputFile& file, u64 first, u64 last)
    : file_(file), first_(first), start_(first - first % sysconf(_SC_PAGESIZE)) {
  SigbusHandler::install();
  if (last != first) {
    void* const mapped =
        mmap(nullptr, last - start_, PROT_READ, MAP_SHARED, file.descriptor(), static_cast<off_t>(start_));
    if (mapped == MAP_FAILED) file.fail_at(first, errno);
    pages_ = {static_cast<std::byte*>(mapped), last - start_};
  }
  SigbusHandler::newest = this;
}

Mapping::~Mapping() {
  Mapping* self = this;
  SigbusHandler::newest.compare_exchange_strong(self, nullptr);
  if (!pages_.empty()) munmap(pages_.data(), pages_.size());
}

void Mapping::check() const {
  file_.check_length();  // the rest of a shortened file's last page reads as zeros, with no fault
  if (const std::byte* const address = fault_) file_.fail_at(start_ + (address - pages_.data()), EIO);
}

}  // namespace tally
