// Guesses the separator and the header of a table whose headings are unknown, from where its numbers are.
#pragma once

#include "datasets/tables/header.hpp"

namespace tally::datasets {

struct Layout {
  Rows first;  // on the header, or else on the first row of data
  bool has_header = false;
  u64 title_rows = 0;
  std::size_t width = 1;  // the most common one among rows with a number
};

// The options that settle whether lines such as "1,5" and "1 200" hold one number or two.
struct Hints {
  u64 column_number = 0;  // from 1, or 0 if none was given
  char decimal_mark = 0;
};

// The file must outlive the result. Throws InputError if it could be read in two ways.
Layout sniff_layout(const File& file, Hints hints);

}  // namespace tally::datasets
