// printable, excerpt, json_string and csv_text, on any bytes.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

// The text of one cell of CSV.
std::string unquoted(const std::string& cell) {
  if (!cell.starts_with('"')) {
    require(cell.find_first_of(",;\"") == std::string::npos, "a bare cell has a separator or a quote");
    return cell;
  }
  require(cell.size() >= 2 && cell.ends_with('"'), "a quoted cell has no end");
  std::string text;
  for (std::size_t i = 1; i + 1 < cell.size(); ++i) {
    text += cell[i];
    if (cell[i] != '"') continue;
    ++i;
    require(cell[i] == '"' && i + 1 < cell.size(), "a quote is not doubled");
  }
  return text;
}

void check(std::string_view input) {
  const std::string shown = printable(input);
  require(is_printable(shown) && is_printable(excerpt(input)), "a message is not printable");
  require((shown == input) == is_printable(input), "printable changes all but printable text");

  const std::string json = nlohmann::json::parse(json_string(input));
  require(printable(json) == shown, "JSON holds another text");

  const std::string cell = unquoted(csv_text(input));
  require(cell == shown || cell == "'" + shown, "CSV holds another text");
  const std::size_t start = cell.find_first_not_of(' ');
  require(start == std::string::npos || cell.find_first_of("=+-@") != start, "a cell is a formula");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
