// Users' texts in, and generated texts out.
#pragma once

#include <ostream>

#include "datasets/formats/files.hpp"
#include "harness/api/problem.hpp"
#include "harness/api/text_contract.hpp"

namespace tally::datasets {

// `own` and the options that the functions below follow: --encoding, and --raw, with which they all give a
// file's bytes as they are.
std::vector<OptionSpec> with_text_options(std::vector<OptionSpec> own = {});

// A file's bytes as they are.
SharedReader open_raw(const std::string& path);

// A text as UTF-8, unpacked and without a byte-order mark. Throws InputError for what is no text.
SharedReader open_text(const std::string& path, const Params& params = {});

// The same for one or more texts, with a line end between them. A caller that refuses bytes that are not
// UTF-8 could not tell which of several files has them, so with `utf8_only` the reader does that.
SharedReader open_texts(const std::vector<std::string>& paths, const Params& params, bool utf8_only = false);

// A text to search, in which offsets count the file's bytes unless it is compressed or transcoded. It may be
// any binary file. Its start can be peeked at even after it has been read.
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
