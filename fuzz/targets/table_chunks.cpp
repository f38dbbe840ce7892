// A table cut into chunks of a few bytes gives the rows, or the error, that it gives in one piece.

#include "datasets/tables/table.hpp"
#include "fuzz/trickle.hpp"

namespace tally::fuzz {
namespace {

std::string outcome(std::string_view text, u64 chunk_bytes) {
  try {
    const datasets::File file = datasets::load_table_file(std::make_shared<Trickle>(text, text.size()), {});
    const datasets::Header header = datasets::find_header(
        file, {{.contents = "names", .given = "a"}, {.contents = "numbers", .given = "b", .numeric = true}});
    datasets::Table table(file, header, {}, chunk_bytes);
    std::vector<std::string> parts(table.chunk_count());
    const auto read_rows = [&](datasets::Chunk& chunk) {
      std::string& part = parts[chunk.index()];
      for (part.clear(); chunk.next();)
        part += std::to_string(chunk.line()) + json_string(chunk.cell(0)) + json_string(chunk.cell(1));
    };
    table.read(read_rows);
    std::string all = fmt::to_string(fmt::join(parts, ""));
    for (u8 kind = 0; kind < datasets::ScanState::kinds; ++kind) {
      const auto [rows, first_line] = table.count(static_cast<datasets::ScanState::Kind>(kind));
      all += fmt::format(" {} {}", rows, first_line);
    }
    table.report();
    return all;
  } catch (const InputError& error) {
    return error.what();
  }
}

void check(std::string_view input) {
  const std::string whole = outcome(input, u64{1} << 40);
  // Any chunk may be read to the end on a wrong guess, so their number is bounded.
  const std::string cut = outcome(input, 1 + input.size() % 16 + input.size() / 64);
  require(whole == cut, "whole: " + whole.substr(0, 200) + "; in chunks: " + cut.substr(0, 200));
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
