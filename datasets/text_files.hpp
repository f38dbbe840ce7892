// Opens users' text files, and writes generated texts.
#pragma once

#include <ostream>

#include "datasets/formats/files.hpp"
#include "harness/api/problem.hpp"
#include "harness/api/text_contract.hpp"

namespace tally::datasets {

// Adds the options that the functions below follow: --encoding, and --raw, which turns off all conversion.
std::vector<OptionSpec> with_text_options(std::vector<OptionSpec> own = {});

// Opens a file with no conversion.
SharedReader open_raw(const std::string& path);

// Opens a text as UTF-8, decompressed and without a byte-order mark. Throws InputError for a binary file.
SharedReader open_text(const std::string& path, const Params& params = {});

// The same for one or more texts, with a line end between them. With `utf8_only`, the reader of several files
// rejects invalid UTF-8 itself, since the caller could not say which file it came from.
SharedReader open_texts(const std::vector<std::string>& paths, const Params& params, bool utf8_only = false);

// Opens a text or a binary file for searching. Offsets count the file's own bytes unless it is compressed or
// transcoded. peek() works even after it has been read.
SharedReader open_searched(const std::string& path, const Params& params);

// How many bytes at a file's start tell whether it is a text.
inline constexpr u64 text_start_bytes = u64{64} << 10;

// Throws InputError if a file's start has a zero byte.
void require_text(std::string_view start, const std::string& file_name);

template <class Data>
void write_text(std::ostream& out, const Data& data, const std::string& /*path*/) {
  out << as_chars(data.input.text);
}

}  // namespace tally::datasets
