#pragma once

#include <memory>

#include "harness/api/span.hpp"

namespace tally::device {

// Host-to-device copies from numbered slots of pinned memory, on their own stream so that they overlap
// kernels. Threads may use different slots at once. The destructor waits for the copies.
class Uploads {
 public:
  virtual ~Uploads() = default;

  virtual void queue(u64 slot, std::byte* to, Span<const std::byte> from) = 0;
  virtual void wait_for_slot(u64 slot) = 0;
  // Work queued on the harness's stream from now on waits for the copies queued so far.
  virtual void join_stream() = 0;
};

std::unique_ptr<Uploads> make_uploads(u64 slots);

}  // namespace tally::device
