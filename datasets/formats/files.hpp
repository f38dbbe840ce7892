// Whole files in memory: users' files, and the real data that `make datasets` fetches.
#pragma once

#include <string>

#include "harness/api/readers.hpp"

namespace tally::datasets {

struct File {
  std::string name;  // for messages
  Buffer<char> bytes;

  std::string_view text() const { return {bytes.data(), bytes.size()}; }
};

using tally::open_file;

File read_all(Reader& reader, const Watch& watch = {});

// A file, a pipe, or standard input for "-". Throws InputError with the path and the cause.
File read_file(const std::string& path);

// In lower case, with its dot.
std::string extension_of(const std::string& path);

// An item of the manifest, inflated if its name ends in .gz. Throws Unavailable if it has not been
// fetched, is empty, or does not inflate.
File read_real_data(const std::string& name);

}  // namespace tally::datasets
