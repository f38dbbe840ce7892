#include "datasets/tables/table_text.hpp"

#include <fmt/format.h>

#include <atomic>

#include "datasets/formats/compression.hpp"
#include "datasets/formats/encoding.hpp"
#include "datasets/formats/unicode.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

constexpr u64 none = std::string_view::npos;

u64 line_at(std::string_view text, u64 offset) { return 1 + count_line_ends(text.substr(0, offset)); }

bool has_zero(std::string_view text) {
  std::atomic<bool> found = false;
  parallel_for(text.size(), u64{8} << 20, [&](u64 first, u64 last) {
    if (text.substr(first, last - first).find('\0') != none) found = true;
  });
  return found;
}

}  // namespace

File read_table_text(SharedReader reader, const Params& params, std::string_view if_binary) {
  reader = as_utf8(unpacked(std::move(reader)), params);
  const std::string& name = reader->name();
  u64 seen = 0;
  u64 line_start = 0;  // no line before it is too long
  return read_all(*reader, [&](std::string_view text) {
    if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0"))
      throw InputError(name + " is a workbook or an archive; save the table as CSV");
    if (has_zero(text.substr(seen))) {
      throw InputError(fmt::format(
          "{} is not text: line {} has a zero byte; UTF-16 with no byte-order mark needs --encoding{}", name,
          line_at(text, text.find('\0')), if_binary));
    }
    seen = text.size();
    // Searching back from as far as a line may reach passes over nearly all of an ordinary file.
    while (text.size() - line_start > longest_line) {
      const std::string_view reach = text.substr(line_start, longest_line + 1);
      const auto last_end = std::find_if(reach.rbegin(), reach.rend(), is_line_end);
      if (last_end == reach.rend()) {
        throw InputError(fmt::format("{}, line {}: the line is longer than the limit of {}", name,
                                     line_at(text, line_start), format_bytes(longest_line)));
      }
      line_start += reach.rend() - last_end;
    }
  });
}

void check_cell_lengths(const Rows& row, const std::string& file_name) {
  if (row.text().size() <= longest_cell) return;
  for (const std::string_view field : row.fields()) {
    if (field.size() <= longest_cell) continue;
    throw InputError(fmt::format("{}, line {}: the cell {} is longer than the limit of {}", file_name,
                                 row.line(), excerpt(field), format_bytes(longest_cell)));
  }
}

std::string advice_on_encoding(std::string_view text) {
  return is_utf8(text) ? "" : std::string("; the file is not UTF-8, so ") + name_the_encoding;
}

}  // namespace tally::datasets
