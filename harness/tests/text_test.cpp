#include "harness/api/errors.hpp"

#include <gtest/gtest.h>

#include "harness/matrix/values.hpp"

namespace tally {
namespace {

TEST(Text, PrintableKeepsTextAndEscapesTheRest) {
  EXPECT_EQ(printable("größe 大 😀"), "größe 大 😀");
  EXPECT_EQ(printable("a\x1B[2J\n"), "a\\x1B[2J\\x0A");
  EXPECT_EQ(printable("\xE9t\xC3"), "\\xE9t\\xC3");
  EXPECT_EQ(printable("\xC0\xAF\xED\xA0\x80\xC2\x9B"), "\\xC0\\xAF\\xED\\xA0\\x80\\xC2\\x9B");
}

TEST(Text, WhatWouldReorderALineIsEscaped) {
  const std::string turned = std::string("a\xE2\x80") + "\xAE" + "b";
  EXPECT_EQ(printable(turned), R"(a\xE2\x80\xAEb)");
  EXPECT_EQ(json_string(turned), R"("a\u202eb")");
}

TEST(Text, JsonKeepsEveryCharacter) {
  EXPECT_EQ(json_string("\"\\\n\x7F\xC2\x85é\xFF"), R"("\"\\\u000a\u007f\u0085é\\xFF")");
}

TEST(Text, CsvGuardsWhatASpreadsheetWouldChange) {
  for (const std::string text :
       {"=1+1", "+a",  "-",   "@me", "'tis", "#N/A",  "0700",  "1234567890123456", "1.50", "1e5",
        "1:1",  "3/4", "50%", "$5",  "(5)",  "SEPT2", "1-Mar", "2026-01-05",       "9am",  "True"}) {
    EXPECT_EQ(csv_text(text), "'" + text);
  }
  for (const std::string text :
       {"", "0", "700", "the", "May", "e", "BRK.B", "0700.HK", "truest", "a=b", "größe"})
    EXPECT_EQ(csv_text(text), text);
  EXPECT_EQ(csv_text("Fund 7"), R"("Fund 7")");
  EXPECT_EQ(csv_text(R"(a,"b";=c)"), R"("a,""b"";=c")");
  EXPECT_EQ(csv_text(" =1"), R"("' =1")");
  EXPECT_EQ(csv_text("\t=a\n"), R"(\x09=a\x0A)");
}

TEST(Text, AmountsHaveUnits) {
  EXPECT_EQ(format_bytes(0), "0 B");
  EXPECT_EQ(format_bytes(16 << 20), "16 MiB");
  EXPECT_EQ(format_bytes(40'000'000), "38.1 MiB");
  EXPECT_EQ(format_duration(21'440), "21.4 us");
  EXPECT_EQ(format_duration(999'900), "1.00 ms");
  EXPECT_EQ(format_duration(4e12), "4000 s");
}

TEST(Sizes, TakeDecimalAndBinaryUnits) {
  EXPECT_EQ(parse_size("0"), 0);
  EXPECT_EQ(parse_size("101250379"), 101'250'379);
  EXPECT_EQ(parse_size("4e7"), 40'000'000);
  EXPECT_EQ(parse_size("4.1 MB"), 4'100'000);
  EXPECT_EQ(parse_size("1.5GiB"), u64{3} << 29);
  EXPECT_EQ(parse_size("16m"), 16 << 20);
}

TEST(Sizes, AnythingElseIsRefused) {
  for (const char* text :
       {"", "MiB", "-4", "1.5", "4 bytes", "nan", "inf", "1e30", "0x10", "1,000", "4KiBx"}) {
    EXPECT_THROW(parse_size(text), InputError) << text;
  }
}

}  // namespace
}  // namespace tally
