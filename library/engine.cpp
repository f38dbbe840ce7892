#include "library/engine.hpp"

#include <cstring>

#include "harness/api/registry.hpp"

namespace tally::library {

Engine::Engine(Backend backend, int threads)
    : backend_(backend), threads_(threads), queue_(backend == Backend::cuda ? device::open() : nullptr) {}

void Engine::require_current() const {
  if (queue_) queue_->require_current();
}

void Engine::begin(Stream stream) {
  if (!queue_ && stream != nullptr) throw InputError("stream must be null on the CPU");
  if (queue_) queue_->begin(stream);
}

void Engine::end(Stream stream) {
  if (queue_) queue_->end(stream);
}

void Engine::wait() const noexcept {
  if (queue_) queue_->wait();
}

// A kernel that touched such an array would ruin the caller's whole CUDA context.
void Engine::require_on_device(const char* name, const void* first, u64 bytes) const {
  if (queue_ && bytes != 0 && !queue_->holds(first, bytes))
    throw InputError(std::string(name) + " is not in the memory of the current device");
}

void Engine::copy(void* to, const Memory& from, Stream stream) const {
  const Span<std::byte> bytes = from.bytes();
  if (bytes.empty()) return;
  if (queue_) {
    device::copy(to, bytes.data(), bytes.size(), stream);
  } else {
    std::memcpy(to, bytes.data(), bytes.size());
  }
}

std::unique_ptr<Instance> Engine::construct(std::string_view problem, const AnySetup& setup,
                                            u64 capacity) const {
  const Variant* const champion = champion_of(problem, backend_);
  if (champion == nullptr) {
    throw std::logic_error("variants/" + std::string(problem) + "/champions.txt names no " +
                           name_of(backend_) + " champion");
  }
  Resources resources = plain_resources(space(), threads_, standard_tuning(*champion));
  std::unique_ptr<Instance> instance = champion->construct(setup, capacity, resources);
  if (queue_) device::wait_for_uploads();
  return instance;
}

}  // namespace tally::library
