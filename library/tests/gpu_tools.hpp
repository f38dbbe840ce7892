// What the tests need of CUDA itself. They have a runtime of their own, as a caller has.
#pragma once

#include <functional>

#include "harness/api/types.hpp"
#include "library/include/tallybench/lookup.cuh"

namespace tally::library {

class GpuTools {
 public:
  virtual ~GpuTools() = default;

  // It does not wait for the default stream.
  virtual Stream create_stream() const = 0;
  virtual void destroy_stream(Stream stream) const = 0;
  virtual void wait(Stream stream) const = 0;
  virtual bool idle(Stream stream) const = 0;
  // Queues a pause of half a second or more, and then the fill.
  virtual void fill_late(void* bytes, u64 count, char value, Stream stream) const = 0;
  virtual void capture_and_launch_twice(Stream stream, const std::function<void()>& work) const = 0;
  // Queues a kernel that looks up `count` texts of `length` bytes each.
  virtual void find(const tallybench::TableView& table, const char* texts, u64 length, u64 count,
                    tallybench::Found* found, Stream stream) const = 0;
};

// Null in a build without CUDA.
inline const GpuTools* gpu_tools = nullptr;

}  // namespace tally::library
