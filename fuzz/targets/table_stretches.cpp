// A table cut into stretches of a few bytes gives the rows, or the error, that it gives in one piece.

#include <vector>

#include "datasets/tables/table.hpp"
#include "fuzz/trickle.hpp"

namespace tally::fuzz {
namespace {

std::string outcome(std::string_view text, u64 stretch_bytes) {
  try {
    const datasets::File file = datasets::read_table_text(std::make_shared<Trickle>(text, text.size()), {});
    datasets::Table table(
        file, {{.holds = "names", .given = "a"}, {.holds = "numbers", .given = "b", .numeric = true}},
        stretch_bytes);
    std::vector<std::string> parts(table.stretches());
    const auto read_rows = [&](datasets::Stretch& rows) {
      std::string& part = parts[rows.index()];
      for (part.clear(); rows.next();)
        part += std::to_string(rows.line()) + json_string(rows.cell(0)) + json_string(rows.cell(1));
    };
    std::string all;
    table.read(read_rows, [](u64) { return true; }, [&](u64 stretch) { all += parts[stretch]; });
    table.other_cells([&](std::string_view cell, u64) { all += json_string(cell); });
    const datasets::Progress& progress = table.progress();
    for (const u64 count :
         {progress.empty_rows, progress.other_rows, progress.other_line, progress.other_numbers})
      all += " " + std::to_string(count);
    table.report();
    return all;
  } catch (const InputError& error) {
    return error.what();
  }
}

void check(std::string_view input) {
  const std::string whole = outcome(input, u64{1} << 40);
  // Any stretch may be read to the end on a wrong guess, so their number is bounded.
  const std::string cut = outcome(input, 1 + input.size() % 16 + input.size() / 64);
  require(whole == cut, "whole: " + whole.substr(0, 200) + "; in stretches: " + cut.substr(0, 200));
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
