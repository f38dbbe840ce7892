#include "variants/find_first/catalogue.hpp"

#include "datasets/generate.hpp"
#include "datasets/text_files.hpp"
#include "harness/api/define_problem.hpp"

namespace tally::find_first {

Data with_needle(std::string_view needle) {
  Data data;
  data.setup.needle = datasets::generate<u8>(data.storage, needle.size(), [&](u64 i) { return needle[i]; });
  return data;
}

namespace {

std::string read_needle(const std::string& text_path, const Params& params) {
  const std::string* const given = text_param(params, "needle");
  const std::string* const path = text_param(params, "needle-file");
  if ((given == nullptr) == (path == nullptr))
    throw InputError("find_first needs one of --needle TEXT and --needle-file FILE");
  if (given != nullptr) return *given;
  if (*path == "-" && text_path == "-")
    throw InputError("the text and the needle cannot both be standard input");
  SharedReader file = datasets::open_raw(*path);
  std::string needle = peek(file, longest_needle + 1);
  if (needle.size() > longest_needle)
    throw InputError(file->name() + " is longer than the limit of " + format_bytes(longest_needle));
  return needle;
}

Data read(const std::string& path, const Params& params) {
  const std::string needle = read_needle(path, params);
  if (needle.size() > longest_needle) {
    throw InputError("the needle has " + std::to_string(needle.size()) + " bytes, and the most is " +
                     format_bytes(longest_needle));
  }
  Data data = with_needle(needle);
  data.reader = datasets::open_raw(path);
  return data;
}

void write(std::ostream& out, const Data& data, const std::string& path) {
  datasets::write_text(out, data, path);
  note("the needle is '" + printable(as_chars(data.setup.needle)) + "'");
}

void print(std::ostream& out, const Data& data, Result offset, const Params& params, Format format) {
  const bool found = offset != not_found;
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
              .options = {{"needle", "TEXT", "The bytes to find"},
                          {"needle-file", "FILE", "A file that holds them, with any last line end"}},
              .read = read, .write = write, .print = print);

}  // namespace
}  // namespace tally::find_first
