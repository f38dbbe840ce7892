// Keeps bytes out of the caches: an input before a sample, and a copy that only the device will read.
#pragma once

#include "harness/api/span.hpp"

namespace tally {

// Flushes these lines from every core's caches.
void evict_from_host_caches(Span<const std::byte> bytes);

// memcpy with non-temporal stores, where the processor has them. The bytes are in memory when it returns.
void copy_past_host_caches(std::byte* to, Span<const std::byte> from);

// Flushes the L2 by unpinning its persisting lines, and queueing a read of several times its size. A write
// would leave dirty lines, and the timed kernel would pay for writing them back.
void evict_device_cache();

// The same followed by a short spin, for work that CUDA events time. It returns at once, so the timed work
// queues up behind it and the device never waits for the host between the events. Without the spin, two
// samples in four are a microsecond shorter.
void evict_device_cache_and_pause();

}  // namespace tally
