// Whole files in memory.
#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "harness/api/readers.hpp"

namespace tally::datasets {

struct File {
  std::string name;  // for messages
  Buffer<char> bytes;

  std::string_view text() const { return {bytes.data(), bytes.size()}; }
};

inline File read_all(Reader& reader) { return {reader.name(), read_to_end(reader)}; }

// Reads a file, a pipe, or standard input for "-". Throws InputError with the path and the cause.
inline File read_file(const std::string& path) { return read_all(*open_file(path)); }

// In lower case, with its dot.
inline std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace tally::datasets
