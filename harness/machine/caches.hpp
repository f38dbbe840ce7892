// Puts an input out of every cache before a sample.
#pragma once

#include "harness/api/span.hpp"

namespace tally {

// Flushes these lines from every core's caches.
void evict_from_host_caches(Span<const std::byte> bytes);

// Queues a read of several times the L2's size. Writing instead would leave dirty lines, and the
// timed work would pay for writing them back.
void evict_device_cache();

// The same and then a pause, before work that events time. Both are left running, so the work queues up
// behind them and the device does not wait for the host between the events. Without the pause, two samples
// in four are a microsecond shorter.
void evict_device_cache_and_pause();

}  // namespace tally
