// A table's header: where it is, and what it says of the rows below.
#pragma once

#include <optional>

#include "datasets/formats/files.hpp"
#include "datasets/tables/headings.hpp"

namespace tally::datasets {

// Without a limit, a large file that has no header would be read several times before it is refused.
inline constexpr u64 most_title_rows = 1000;

struct Header {
  Rows rows;           // those below it and its units
  u64 line = 0;        // 0 in a table that has none, whose fields are then empty
  u64 title_rows = 0;  // above it, and not empty
  std::vector<std::string> fields;
  std::size_t named_fields = 0;  // up to the last that is not empty
  std::vector<std::string_view> unit_rows = {};
  std::vector<std::string> units = {};  // of each field, from all those rows
  std::vector<WantedColumn> wanted = {};
  std::vector<std::optional<std::size_t>> places = {};  // of each wanted column among the fields
  bool commented = false;
};

// The current row as the header. Throws InputError if it leaves a doubt about a column.
Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted,
                 const std::string& file_name);

// The first row that has all the columns that are not optional. The file must be UTF-8 and outlive the
// result. Throws InputError with the nearest miss.
Header find_header(const File& file, const std::vector<WantedColumn>& wanted);

// The first few, in quotes.
std::string listed(Rows::Fields fields);

}  // namespace tally::datasets
