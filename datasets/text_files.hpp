// Users' texts in, and generated texts out.
#pragma once

#include <ostream>

#include "datasets/files.hpp"
#include "harness/api/problem.hpp"
#include "harness/api/text_contract.hpp"

namespace tally::datasets {

// A text as UTF-8, without a byte-order mark.
SharedReader open_text(const std::string& path);

// A file's bytes as they are, with a warning if they are marked as UTF-16 or UTF-32.
SharedReader open_raw(const std::string& path);

template <class Data>
void write_text(std::ostream& out, const Data& data, const std::string& /*path*/) {
  out << as_chars(data.input.text);
}

}  // namespace tally::datasets
