#include "harness/machine/host.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <limits>

namespace tally {
namespace {

namespace fs = std::filesystem;

class GroupLimits : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "tally-test-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root_ = name;
  }
  void TearDown() override { fs::remove_all(root_); }

  void write(const fs::path& path, const std::string& text) const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }
  host::GroupLimits limits() const { return host::group_limits(root_ / "membership", root_); }

 private:
  fs::path root_;
};

TEST_F(GroupLimits, TheTightestAncestorCounts) {
  write("membership", "0::/job/step");
  write("job/cpu.max", "250000 100000");
  write("job/step/cpu.max", "800000 100000");
  write("job/memory.max", "1000");
  write("job/memory.current", "900");
  write("job/memory.stat", "anon 500\ninactive_file 300\nactive_file 100");
  EXPECT_EQ(limits().threads, 2);
  EXPECT_EQ(limits().free_bytes, 500);
}

TEST_F(GroupLimits, VersionOneIsRead) {
  write("membership", "4:cpu,cpuacct:/docker/abc\n5:memory:/docker/abc");
  write("cpu,cpuacct/cpu.cfs_quota_us", "50000");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("memory/memory.limit_in_bytes", "4096");
  write("memory/memory.usage_in_bytes", "96");
  EXPECT_EQ(limits().threads, 1);
  EXPECT_EQ(limits().free_bytes, 4000);
}

TEST_F(GroupLimits, AQuotaOfMoreThreadsThanAnIntHoldsLeavesThemAll) {
  write("membership", "0::/");
  write("cpu.max", "4294967296000 1000");
  EXPECT_EQ(limits().threads, std::numeric_limits<int>::max());
}

TEST_F(GroupLimits, NoLimitIsNone) {
  write("membership", "0::/\n4:cpu:/");
  write("cpu.max", "max 100000");
  write("cpu/cpu.cfs_quota_us", "-1");
  write("cpu/cpu.cfs_period_us", "100000");
  write("memory.max", "max");
  write("memory.current", "5");
  EXPECT_EQ(limits().threads, std::nullopt);
  EXPECT_EQ(limits().free_bytes, std::nullopt);
}

}  // namespace
}  // namespace tally
