#include "harness/machine/mapping.hpp"

#include <sys/mman.h>

#include "harness/machine/faults.hpp"

namespace tally {

bool Mapping::replace_with_zeros(const std::byte* address) {
  Mapping* const mapping = newest;
  if (mapping == nullptr || address < mapping->pages_.begin() || address >= mapping->pages_.end())
    return false;
  mapping->fault_ = address;
  return mmap(mapping->pages_.data(), mapping->pages_.size(), PROT_READ,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

Mapping::Mapping(const InputFile& file, u64 first, u64 last)
    : file_(file), first_(first), start_(first - first % sysconf(_SC_PAGESIZE)) {
  repair_faults<SIGBUS, replace_with_zeros>();
  if (last != first) {
    void* const mapped =
        mmap(nullptr, last - start_, PROT_READ, MAP_SHARED, file.descriptor(), static_cast<off_t>(start_));
    if (mapped == MAP_FAILED) file.fail_at(first, errno);
    pages_ = {static_cast<std::byte*>(mapped), last - start_};
  }
  newest = this;
}

Mapping::~Mapping() {
  Mapping* self = this;
  newest.compare_exchange_strong(self, nullptr);
  if (!pages_.empty()) munmap(pages_.data(), pages_.size());
}

void Mapping::check() const {
  file_.check_length();  // the rest of a shortened file's last page reads as zeros, with no fault
  if (const std::byte* const address = fault_) file_.fail_at(start_ + (address - pages_.data()), EIO);
}

}  // namespace tally
