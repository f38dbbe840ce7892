// CUDA graphs: work that is captured from the stream now, and launched later as one unit.
#pragma once

#include <functional>
#include <memory>

namespace tally::device {

class Graph {
 public:
  virtual ~Graph() = default;
  virtual void launch() const = 0;  // on the stream

  // Work on other streams is not captured and runs at once. This is how long it ran after the capture ended.
  virtual double unrecorded_ns() const = 0;
};

// Captures what `queue_work` queues on the stream, which must be idle. Returns null if it synchronises or
// queues anything but kernels, memsets and copies within the device. The work is then discarded, and
// `queue_work` may have stopped early.
std::unique_ptr<Graph> record_graph(const std::function<void()>& queue_work);

}  // namespace tally::device
