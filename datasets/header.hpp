// Finding a table's header, its separator and the columns that a reader wants.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/files.hpp"
#include "datasets/rows.hpp"

namespace tally::datasets {

struct WantedColumn {
  std::string holds;               // for messages, in the plural: "weights"
  std::vector<std::string> names;  // the headers that it may have, best first
  bool numeric = false;
  bool optional = false;
  std::string option = {};  // the flag that names another header, if there is one
};

// Without a limit, a large file that has no header would be read three times before it is refused.
inline constexpr u64 most_title_rows = 1000;

struct Header {
  Rows rows;           // those below it
  u64 line = 0;        // 0 in a table that has none, whose fields are then empty
  u64 title_rows = 0;  // above it, and not empty
  std::vector<std::string> fields;
  std::size_t named_fields = 0;  // up to the last that is not empty
  std::vector<WantedColumn> wanted = {};
  std::vector<std::optional<std::size_t>> places = {};  // of each wanted column among the fields
};

std::size_t count_named(Rows::Fields fields);

// The fields that answer best to the column's names; several are a tie.
std::vector<std::size_t> places_of(const WantedColumn& column, Rows::Fields fields);

// The current row as the header. Throws InputError for a tie.
Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted,
                 const std::string& file_name);

// The first few, in quotes.
std::string listed(Rows::Fields fields);

// Whether a header is `name` in any case, with or without a unit after it: "Price (EUR)", "Weight %".
bool is_headed(std::string_view field, std::string_view name);

// The first row that has all the columns that are not optional, when split at commas, semicolons or
// tabs. The file must be UTF-8 and outlive the result. Throws InputError with the nearest miss.
Header find_header(const File& file, const std::vector<WantedColumn>& wanted);

}  // namespace tally::datasets
