#include "library/engine.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "harness/api/registry.hpp"

namespace tally::library {

std::unique_ptr<Instance> Engine::construct(std::string_view problem, const AnySetup& setup, u64 capacity) {
  const Backend backend = space_ == Space::host ? Backend::cpu : Backend::cuda;
  const Variant* const champion = champion_of(problem, backend);
  if (champion == nullptr) {
    throw std::logic_error("variants/" + std::string(problem) + "/champions.txt names no " +
                           name_of(backend) + " champion");
  }
  Resources given = resources(space_, standard_tuning(*champion));
  std::unique_ptr<Instance> instance = champion->construct(setup, capacity, given);
  wait_for_uploads();
  return instance;
}

void Engine::queue_copy(void* to, Span<const std::byte> from, Stream) const {
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
}

// Large tables get huge pages, as they do where they are timed.
Span<std::byte> Engine::allocate(Space, u64 bytes) {
  if (bytes == 0) return {};
  constexpr u64 huge_page = u64{2} << 20;
  const u64 alignment = bytes >= huge_page ? huge_page : 256;
  const u64 size = round_up(bytes, alignment);
  void* const block = bytes > longest_array ? nullptr : std::aligned_alloc(alignment, size);
  if (block == nullptr) throw std::bad_alloc();
  allocated_bytes_ += bytes;
  if (alignment == huge_page) madvise(block, size, MADV_HUGEPAGE);  // only a hint
  return {static_cast<std::byte*>(block), bytes};
}

void Engine::release(Space, Span<std::byte> block) noexcept { std::free(block.data()); }

void Engine::copy(Space, std::byte* to, Span<const std::byte> from) { Engine::queue_copy(to, from, nullptr); }

}  // namespace tally::library
