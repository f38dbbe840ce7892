#include "datasets/tables/limits.hpp"

#include <atomic>

#include "datasets/formats/compression.hpp"
#include "datasets/formats/encoding.hpp"
#include "datasets/formats/reject.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

u64 line_at(std::string_view text, u64 offset) { return 1 + count_line_ends(text.substr(0, offset)); }

bool has_zero_byte(std::string_view text) {
  std::atomic<bool> found = false;
  parallel_for(text.size(), u64{8} << 20, [&](u64 first, u64 last) {
    if (text.substr(first, last - first).find('\0') != std::string_view::npos) found = true;
  });
  return found;
}

}  // namespace

File load_table_file(SharedReader reader, const Params& params, std::string_view advice_if_binary) {
  reader = as_utf8(unpacked(std::move(reader)), params);
  const std::string& name = reader->name();
  u64 checked = 0;
  u64 line_start = 0;  // no line before it is too long
  const auto check = [&](std::string_view text) {
    if (has_zero_byte(text.substr(std::exchange(checked, text.size())))) {
      reject(
          "{} is not text: line {} has a zero byte; save a workbook as CSV, and unpack a zip or tar archive; "
          "UTF-16 with no byte-order mark "
          "needs --encoding{}",
          name, line_at(text, text.find('\0')), advice_if_binary);
    }
    // Jumping ahead by the limit and searching back for a line end skips nearly all of an ordinary file.
    while (text.size() - line_start > max_line_bytes) {
      const std::string_view window = text.substr(line_start, max_line_bytes + 1);
      const auto last_end = std::find_if(window.rbegin(), window.rend(), is_line_end);
      if (last_end == window.rend()) {
        reject("{}, line {}: the line is longer than the limit of {}", name, line_at(text, line_start),
               format_bytes(max_line_bytes));
      }
      line_start += window.rend() - last_end;
    }
  };
  return {name, read_to_end(*reader, check)};
}

}  // namespace tally::datasets
