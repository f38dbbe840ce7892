#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>

namespace tally {

// An object that stays shared with forked children, and so outlasts their crash.
template <class T>
std::shared_ptr<T> make_shared_across_fork() {
  void* const memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {new (memory) T, [](T* object) { munmap(object, sizeof(T)); }};
}

}  // namespace tally
