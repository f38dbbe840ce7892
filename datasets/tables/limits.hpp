// The limits on a table, and loading its file within them.
#pragma once

#include "datasets/formats/files.hpp"
#include "datasets/tables/rows.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

inline constexpr u64 max_line_bytes = u64{16} << 20;
// Without this limit, a large file with no header would be read several times before it is rejected.
inline constexpr u64 max_title_rows = 1000;

// Loads a file as UTF-8. Throws InputError for binary data or too long a line, without reading on to the end.
File load_table_file(SharedReader reader, const Params& params, std::string_view advice_if_binary = {});

}  // namespace tally::datasets
