// The separator and the header of a table whose headings are not known, told from where its numbers are.
#pragma once

#include "datasets/header.hpp"

namespace tally::datasets {

struct Layout {
  Rows rows;  // from the header on, or without one from the first row of data
  bool headed = false;
  u64 title_rows = 0;
  std::size_t width = 1;   // of most rows that hold a number
  std::string doubt = {};  // if another separator reads the file as well, from the line on
};

// What the user's options say of lines such as "1,5", which are one number or two.
enum class Commas : u8 { unknown, in_numbers, between_columns, as_the_header_has_them };

// The file must outlive the result. Throws InputError if its commas could be either.
Layout find_layout(const File& file, Commas commas);

// In any form that a column takes, nan and inf included.
bool is_number(std::string_view cell);

}  // namespace tally::datasets
