// Decisions about kinds of GPU that the tests may never run on.

#include <gtest/gtest.h>

#include "harness/machine/architecture.hpp"
#include "harness/machine/device_memory.hpp"

namespace tally::device {
namespace {

TEST(OtherGpus, AnIntegratedOneHasTheHostsMemoryHoweverLittleCudaCallsFree) {
  Description gpu;
  gpu.memory_bytes = 1 << 20;
  EXPECT_EQ(allocatable_bytes(gpu, 4096), 4096);
  gpu.integrated = true;
  EXPECT_EQ(allocatable_bytes(gpu, 4096), gpu.memory_bytes);
  gpu.memory_bytes = ~u64{0};
  EXPECT_LT(allocatable_bytes(gpu, gpu.memory_bytes), gpu.memory_bytes);
}

TEST(OtherGpus, NoBuildIsSuggestedThatWouldBeRefused) {
  EXPECT_EQ(remedy_for(61), "it is sm_61, and the kernels need sm_70 or later");
  EXPECT_EQ(remedy_for(70), "build with -DCMAKE_CUDA_ARCHITECTURES=70");
}

}  // namespace
}  // namespace tally::device
