// The separator and the header of a table whose headings are not known, told from where its numbers are.
#pragma once

#include "datasets/tables/header.hpp"

namespace tally::datasets {

struct Layout {
  Rows rows;  // from the header on, or without one from the first row of data
  bool headed = false;
  u64 title_rows = 0;
  std::size_t width = 1;   // of most rows that hold a number
  u64 data_line = 0;       // of the first
  std::string doubt = {};  // if the file can be read in another way too: from the line on, with advice
};

// What the user's options say of lines such as "1,5" and "1 200", which are one number or two.
struct Hints {
  u64 position = 0;  // of the wanted column, from 1
  char decimal_mark = 0;
};

// The file must outlive the result.
Layout find_layout(const File& file, Hints hints);

}  // namespace tally::datasets
