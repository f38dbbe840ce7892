#include "datasets/formats/compression.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "datasets/formats/files.hpp"
#include "harness/api/errors.hpp"
#include "harness/machine/temporary_file.hpp"

namespace tally::datasets {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string inflated(std::string_view packed) {
  const TemporaryFile file({reinterpret_cast<const std::byte*>(packed.data()), packed.size()});
  return std::string(read_all(*unpacked(open_file(file.path()))).text());
}

// What `gzip -9n` makes of nothing, of "one two\n", and of 10,000 times "a".
std::string packed_nothing() {
  return "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"s;
}
std::string packed_words() {
  return "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\xCB\xCF\x4B\x55\x28\x29\xCF\xE7\x02\x00"
         "\x43\x3C\xCB\x99\x08\x00\x00\x00"s;
}
std::string packed_run() {
  return "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\xED\xC1\x01\x0D\x00\x00\x00\xC2\xA0\xAC"
         "\xEF\x5F\xC2\x1C\x6E\x40\x01\x00\x00\x00\x00\x00\x00\x00\x00\xC0\xBF\x01\x97\xD4"
         "\x7E\x46\x10\x27\x00\x00"s;
}

TEST(Gzip, InflatesEveryMemberAndSkipsPadding) {
  EXPECT_EQ(inflated(packed_nothing()), "");
  EXPECT_EQ(inflated(packed_run()), std::string(10'000, 'a'));
  EXPECT_EQ(inflated(packed_words() + packed_nothing() + packed_words()), "one two\none two\n");
  EXPECT_EQ(inflated(packed_words() + std::string(300'000, '\0')), "one two\n");
}

TEST(Gzip, NoticesACutAnywhere) {
  const std::string packed = packed_run();
  for (u64 size = 3; size < packed.size(); ++size)
    EXPECT_THAT([&] { inflated(packed.substr(0, size)); },
                ThrowsMessage<InputError>(HasSubstr("is cut short")))
        << size;
}

TEST(Gzip, NoticesAChangeAnywhereAfterTheHeader) {
  constexpr u64 header_bytes = 10;
  for (u64 i = header_bytes; i < packed_words().size(); ++i) {
    std::string packed = packed_words();
    packed[i] = static_cast<char>(~packed[i]);
    EXPECT_THROW(inflated(packed), InputError) << i;
  }
}

TEST(Gzip, RejectsOtherBytesAfterAMember) {
  EXPECT_THAT([&] { inflated(packed_words() + "plain"); }, ThrowsMessage<InputError>(HasSubstr("damaged")));
}

TEST(Compression, LeavesOtherBytesAsTheyAre) {
  for (const std::string& text : {""s, "\x1F"s, "plain"s, "BZh9 is how bzip2 files start"s})
    EXPECT_EQ(inflated(text), text);
}

}  // namespace
}  // namespace tally::datasets
