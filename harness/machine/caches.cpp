#include "harness/machine/caches.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <emmintrin.h>
#endif

#include <cstring>

#include "harness/api/parallel.hpp"
#include "harness/machine/block.hpp"
#include "harness/machine/device.hpp"

namespace tally {
namespace {

constexpr u64 line_bytes = 64;

#ifdef __x86_64__
bool has_clflushopt() {
  unsigned a = 0, b = 0, c = 0, d = 0;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_CLFLUSHOPT) != 0;
}

void flush_line(const std::byte* address) {
  static const bool unordered = has_clflushopt();  // clflushopt is many times faster than clflush
  if (unordered) {  // NOLINT(bugprone-branch-clone): the check does not look inside asm
    asm volatile("clflushopt (%0)" : : "r"(address) : "memory");
  } else {
    asm volatile("clflush (%0)" : : "r"(address) : "memory");
  }
}
void wait_for_flushes() { asm volatile("mfence" : : : "memory"); }
#elif defined(__aarch64__)
void flush_line(const std::byte* address) { asm volatile("dc civac, %0" : : "r"(address) : "memory"); }
void wait_for_flushes() { asm volatile("dsb ish" : : : "memory"); }
#else
#error "Cache lines can be flushed only on x86-64 and 64-bit Arm"
#endif

}  // namespace

void evict_from_host_caches(Span<const std::byte> bytes) {
  parallel_for(bytes.size(), u64{2} << 20, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; i += line_bytes) flush_line(&bytes[i]);
    flush_line(&bytes[last - 1]);
    wait_for_flushes();
  });
}

void copy_past_host_caches(std::byte* to, Span<const std::byte> from) {
  u64 done = 0;
#ifdef __x86_64__
  done = Span<std::byte>(to, from.size()).head_size(sizeof(__m128i));
  std::memcpy(to, from.data(), done);
  for (; done + sizeof(__m128i) <= from.size(); done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[done])));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from.data() + done, from.size() - done);
}

void evict_device_cache() {
  // Never freed, because CUDA may be gone by the time that statics are destroyed.
  static const Block* const eviction_buffer = [] {
    const auto* const block = new Block(Space::device, 5 * device::describe().l2_bytes);
    device::fill(block->bytes(), poison_byte);
    return block;
  }();
  device::wait_for_stream();
  device::reset_persisting_l2();
  device::read(eviction_buffer->bytes(), 0);
}

void evict_device_cache_and_pause() {
  evict_device_cache();
  device::spin_wait(30);
}

}  // namespace tally
