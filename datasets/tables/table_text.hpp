// A table's file as UTF-8 text, within the limits on its lines and cells.
#pragma once

#include "datasets/formats/files.hpp"
#include "datasets/tables/rows.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

inline constexpr u64 longest_line = u64{16} << 20;
inline constexpr u64 longest_cell = u64{1} << 20;

// Throws InputError for what is not text and for a line past the limit, without reading on to the end.
// `if_binary` is more advice for the first case.
File read_table_text(SharedReader reader, const Params& params, std::string_view if_binary = {});

// Throws InputError if the current row has a cell past the limit.
void check_cell_lengths(const Rows& row, const std::string& file_name);

// The end of a message about a text that was not understood: empty, unless its bytes are not UTF-8.
std::string advice_on_encoding(std::string_view text);

}  // namespace tally::datasets
