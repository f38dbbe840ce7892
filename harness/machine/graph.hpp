// Work that is recorded now and launched later in one piece, as a CUDA graph.
#pragma once

#include <functional>
#include <memory>

namespace tally::device {

class Graph {
 public:
  virtual ~Graph() = default;
  virtual void launch() const = 0;  // on the stream

  // Work that went to another stream ran at once instead. This is how long it outlasted the recording.
  virtual double unrecorded_ns() const = 0;
};

// What `queue_work` queues on the stream, which must be idle. Null unless that is kernels and fills alone,
// with no waiting; the work is then lost, and `queue_work` may have been cut short.
std::unique_ptr<Graph> record_graph(const std::function<void()>& queue_work);

}  // namespace tally::device
