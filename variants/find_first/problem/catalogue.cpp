#include "variants/find_first/problem/catalogue.hpp"

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/unicode.hpp"
#include "datasets/generators/generate.hpp"
#include "datasets/text_files.hpp"
#include "harness/api/define_problem.hpp"

namespace tally::find_first {

Data with_needle(std::string_view needle) {
  Data data;
  data.setup.needle = datasets::generate<u8>(data.storage, needle.size(), [&](u64 i) { return needle[i]; });
  return data;
}

namespace {

struct Needle {
  std::string bytes;
  bool decoded = false;  // from a file with a byte-order mark
};

// --encoding applies only to the text. A needle is UTF-8, unless its file has a byte-order mark.
Needle read_needle(const std::string& text_path, const Params& params) {
  const std::string* const given = text_param(params, "needle");
  const std::string* const path = text_param(params, "needle-file");
  if ((given == nullptr) == (path == nullptr))
    throw InputError("find_first needs one of --needle TEXT and --needle-file FILE");
  if (given != nullptr) return {*given};
  if (*path == "-" && text_path == "-")
    throw InputError("the text and the needle cannot both be standard input");
  SharedReader file = datasets::open_raw(*path);
  const std::string stored = peek(file, longest_needle + 1);
  if (stored.size() > longest_needle)
    throw InputError(file->name() + " is longer than the limit of " + format_bytes(longest_needle));
  if (params.contains("raw")) return {stored};
  const std::string decoded(datasets::read_all(*datasets::as_utf8(file, {})).text());
  return {decoded, decoded != stored};
}

Data read(const std::string& path, const Params& params) {
  const Needle needle = read_needle(path, params);
  if (needle.bytes.size() > longest_needle) {
    throw InputError("the needle has " + std::to_string(needle.bytes.size()) + " bytes, and the most is " +
                     format_bytes(longest_needle));
  }
  if (params.contains("encoding") && !datasets::is_utf8(needle.bytes))
    throw InputError("--encoding turns the text into UTF-8, so give the needle in UTF-8 too");
  Data data = with_needle(needle.bytes);
  data.reader = datasets::open_searched(path, params);
  // In a binary file, what looked like a byte-order mark may be part of the needle.
  if (needle.decoded) {
    const std::string start = peek(data.reader, datasets::text_start_bytes);
    datasets::require_text(start, data.reader->name());
  }
  return data;
}

void write(std::ostream& out, const Data& data, const std::string& path) {
  datasets::write_text(out, data, path);
  note("the needle is '" + printable(as_chars(data.setup.needle)) + "'");
}

// The text may hold the needle in another encoding, and then "not found" would be wrong.
void check_absence(const Data& data, const Params& params) {
  const std::string_view needle = as_chars(data.setup.needle);
  if (!params.contains("needle") || params.contains("raw")) return;
  SharedReader reader = data.reader;
  std::string start = peek(reader, datasets::text_start_bytes);
  datasets::require_text(start, reader->name());
  // The last character may be cut off.
  if (start.size() == datasets::text_start_bytes)
    while (!start.empty() && static_cast<u8>(start.back()) >= 0x80) start.pop_back();
  if (!datasets::is_ascii(needle) && datasets::is_utf8(needle) && !datasets::is_utf8(start)) {
    throw InputError(reader->name() + " is not UTF-8, and does not have the bytes of " + excerpt(needle) +
                     "; " + datasets::name_the_encoding + ", or add --raw");
  }
}

void print(std::ostream& out, const Data& data, Result offset, const Params& params, Format format) {
  const bool found = offset != not_found;
  if (!found) check_absence(data, params);
  if (!found && params.contains("needle-file") && as_chars(data.setup.needle).ends_with('\n'))
    note("the needle's file ends with a line end, which is part of the needle");
  if (format == Format::csv) {
    out << "found,offset\n" << (found ? "yes," + std::to_string(offset) : "no,") << '\n';
  } else if (format == Format::json) {
    out << "{\"offset\": " << (found ? std::to_string(offset) : "null") << "}\n";
  } else {
    out << (found ? "found at byte offset " + std::to_string(offset) : "not found") << '\n';
  }
}

TALLY_PROBLEM(.summary = "Find the first occurrence of a needle in a text",
              .params = {{.name = "needle",
                          .standard = "long",
                          .choices = {"long", "short", "phrase", "early"},
                          .datasets_only = true}},
              .datasets = all_datasets(), .cases = all_cases(),
              .options = datasets::with_text_options({{"needle", "TEXT", "The bytes to find"},
                                                      {"needle-file", "FILE",
                                                       "A file that holds them, with any last line end"}}),
              .read = read, .write = write, .print = print);

}  // namespace
}  // namespace tally::find_first
