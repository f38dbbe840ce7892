// Puts an input out of every cache before a sample.
#pragma once

#include "harness/api/span.hpp"

namespace tally {

// Flushes these lines from every core's caches.
void evict_from_host_caches(Span<const std::byte> bytes);

// Queues a read of several times the L2's size. Writing instead would leave dirty lines, and the
// timed work would pay for writing them back.
void evict_device_cache();

}  // namespace tally
