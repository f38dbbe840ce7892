#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "datasets/formats/plain_number.hpp"
#include "datasets/generators/random.hpp"
#include "datasets/tables/number_column.hpp"
#include "harness/api/resources.hpp"

namespace tally::datasets {
namespace {

class Dice {
 public:
  explicit Dice(u64 seed) : random_(seed) {}

  u64 below(u64 count) { return random_.below(count, throws_++); }
  std::string one_of(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

 private:
  Random random_;
  u64 throws_ = 0;
};

// Each table draws how often its rows are odd, so that some are read to their end and some fail late.
std::string awkward_table(Dice& dice) {
  const std::string line_end = dice.one_of({"\n", "\r\n", "\r"});
  const std::string row_end = dice.one_of({"", "", ";"}) + line_end;
  const std::string decisive = dice.one_of({"0.5", "0,5", "1.234,5", "7", "$1,234.5"});
  const u64 rarity = 4 << dice.below(8);
  const auto number = [&] {
    if (dice.below(4 * rarity) == 0) return dice.one_of({"0.25", "0,25", "x", "", "NA", "1;2", "\"3"});
    if (dice.below(rarity) == 0) return dice.one_of({decisive, "€2", "$3", "5%"});
    return dice.one_of({"1", "-20", "1.250", "1,500", "\"4\""});
  };
  std::string text = "Title\n\nname;a;b;other" + line_end;
  for (u64 rows = dice.below(60); rows > 0; --rows) {
    if (dice.below(6) == 0) text += dice.one_of({"", ";;;", " "}) + line_end;
    if (dice.below(4 * rarity) == 0)
      text += dice.one_of({"short", "x;1;2;;;", "x;1;2;", "note;;;", "some remark", "# 1;2;3;4",
                           "name;a;b;other", "\nk;v\nx;1\nname;a;b;other"}) +
              line_end;
    text += dice.one_of({"x", "", "\"a\nb;1;2;\r\nc\"", "\"\n\"\"\n\"", "5\" disk", "\";\""}) + ";";
    text += number() + ";";
    text += number() + ";";
    text += dice.one_of({"", "", "text", decisive}) + row_end;
  }
  return text + dice.one_of({"", "Total;1;2;", "\nk;v\nx;1\n", "\nSmall print;;;\nMore\n\n12\n",
                             "x;1\n\"Note\n;;;\n\"\nEnd"});
}

// Everything that a reader returns and prints.
std::string outcome(const std::string& text, u64 chunk_bytes) {
  File file{"t.csv", Resources().buffer<char>(text.size())};
  std::ranges::copy(text, file.bytes.data());
  const Header header = find_header(file, {{.contents = "names", .given = "name"},
                                           {.contents = "as", .given = "a", .numeric = true},
                                           {.contents = "bs", .given = "b", .numeric = true}});
  Table table(file, header, {{"hash-rows", "data"}}, chunk_bytes);
  NumberColumn a(table, 1, false);
  NumberColumn b(table, 2, false);
  std::vector<std::string> names(table.chunk_count());
  std::string all;
  testing::internal::CaptureStderr();
  try {
    table.read([&](Chunk& chunk) {
      a.start(chunk);
      b.start(chunk);
      names[chunk.index()].clear();
      while (chunk.next()) {
        names[chunk.index()] += fmt::format("{}:{}|", chunk.line(), chunk.cell(0));
        if (a.read(chunk) == NumberColumn::Added::nothing && !chunk.cell(1).empty()) a.refuse(chunk);
        b.read(chunk);
      }
    });
    table.report();
    for (const std::string& part : names) all += part;
    for (NumberColumn* column : {&a, &b}) {
      const Values values = std::move(*column).values(0);
      if (!values.last_rows.empty()) all += values.last_rows.back().text;
      for (const std::vector<double>& part : values.parts) {
        for (const double value : part) all += fmt::format("{} ", value);
      }
    }
  } catch (const InputError& error) {
    all = std::string("error: ") + error.what();
  }
  return all + testing::internal::GetCapturedStderr();
}

TEST(Table, ReadsInChunksAsInOnePiece) {
  constexpr u64 tables = 600;
  u64 errors = 0;
  for (u64 seed = 0; seed < tables; ++seed) {
    Dice dice(seed);
    const std::string text = awkward_table(dice);
    const std::string whole = outcome(text, Table::default_chunk_bytes);
    errors += whole.starts_with("error") ? 1 : 0;
    for (const u64 chunk_bytes : {0, 40, 200})
      ASSERT_EQ(outcome(text, chunk_bytes), whole) << chunk_bytes << " bytes at a time of\n" << text;
  }
  EXPECT_GT(errors, tables / 5);
  EXPECT_LT(errors, tables * 4 / 5);
}

TEST(Numbers, TheFastPathAgreesWithFromChars) {
  constexpr std::string_view others = "...-/: e\xB9";
  Dice dice(1);
  for (int i = 0; i < 300'000; ++i) {
    std::string text(dice.below(27), '0');
    for (u64 at = dice.below(8); at < text.size(); ++at) text[at] = static_cast<char>('0' + dice.below(10));
    if (i % 2 == 0) std::ranges::reverse(text);
    for (u64 odd = dice.below(3); odd > 0 && !text.empty(); --odd)
      text[dice.below(1 + dice.below(text.size()))] = others[dice.below(others.size())];
    const std::optional<double> want = parse_number(text);
    for (const char mark : {'.', ','}) {
      std::ranges::replace(text, '.', mark);
      const double got = parse_plain_number(text, load_word((text + std::string(8, '\0')).data()), mark);
      ASSERT_TRUE(want ? std::bit_cast<u64>(got) == std::bit_cast<u64>(*want) : std::isnan(got))
          << "'" << text << "' gave " << got;
    }
  }
}

}  // namespace
}  // namespace tally::datasets
