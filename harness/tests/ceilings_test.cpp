#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "harness/record/run_file.hpp"

namespace tally {
namespace {

TEST(Ceilings, AreTheHigherOfTwoReadingsAndBothAreKept) {
  const std::filesystem::path path = testing::TempDir() + "ceilings-" + std::to_string(getpid());
  const Json before = {{"host_read", 50.0}, {"file_read", 30.0}, {"device_read", 900.0}};
  const Json after = {{"host_read", 80.0}, {"file_read", 20.0}, {"host_to_device", 10.0}};
  {
    const RunFolder folder(path);
    RunFile file(folder, {{"problem", "toy"}}, IfPresent::refuse);
    file.set_ceilings(before);
    file.add_later_ceilings(after);
    file.add_later_ceilings(Json::object());  // a reading that failed
    file.finish(0);
  }
  const Json context = Json::parse(std::ifstream(path / "toy.json")).at("context");
  std::filesystem::remove_all(path);

  EXPECT_EQ(context.at("ceilings_before"), before);
  EXPECT_EQ(context.at("ceilings_after"), after);
  const Json higher = {
      {"host_read", 80.0}, {"file_read", 30.0}, {"device_read", 900.0}, {"host_to_device", 10.0}};
  EXPECT_EQ(context.at("ceilings"), higher);
}

}  // namespace
}  // namespace tally
