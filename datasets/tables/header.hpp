// Finds a table's header from the headings of the wanted columns.
#pragma once

#include <optional>
#include <ranges>

#include "datasets/formats/reject.hpp"
#include "datasets/tables/column_match.hpp"
#include "datasets/tables/limits.hpp"
#include "datasets/tables/row_kinds.hpp"

namespace tally::datasets {

struct Header {
  Rows body;           // the rows below the header and its units
  u64 line = 0;        // 0 if the table has no header, and then all `fields` are empty
  u64 title_rows = 0;  // those above it that are not empty
  Words fields;
  std::size_t used_width = fields.size();  // without the empty fields at the end
  Words units = Words(fields.size());      // for each field, from all of `unit_rows`
  std::vector<std::string_view> unit_rows = {};
  std::vector<WantedColumn> wanted = {};
  std::vector<std::optional<std::size_t>> positions = {};  // of each wanted column among the fields
  bool is_comment = false;

  bool fits(const Rows& row) const { return has_width(row, used_width); }
};

// Whether this is a header that has no heading above the row names, as R and pandas write it.
bool omits_row_names(const Rows& row, const File& file);

// Takes the current row as the header. Throws InputError if a column is ambiguous.
Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted, const File& file);

// Finds the row that has all required columns, with any separator. The file must outlive the result. Throws
// InputError with the nearest miss.
Header find_header(const File& file, const std::vector<WantedColumn>& wanted);

// For messages: joins the first few items with commas.
template <class Items, class Show = decltype(&excerpt)>
std::string first_few(const Items& items, Show show = excerpt) {
  constexpr std::size_t limit = 20;
  return fmt::format("{}{}", fmt::join(items | std::views::take(limit) | std::views::transform(show), ", "),
                     items.size() > limit ? ", ..." : "");
}

}  // namespace tally::datasets
