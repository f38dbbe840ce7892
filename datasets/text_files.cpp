#include "datasets/text_files.hpp"

#include "datasets/formats/compression.hpp"
#include "datasets/formats/encoding.hpp"
#include "datasets/formats/reject.hpp"

namespace tally::datasets {
namespace {

bool is_raw(const Params& params) {
  if (params.contains("raw") && params.contains("encoding"))
    reject("--raw takes bytes as they are, and --encoding converts them; give only one");
  return params.contains("raw");
}

}  // namespace

std::vector<OptionSpec> with_text_options(std::vector<OptionSpec> own) {
  own.push_back(encoding_option());
  own.push_back({"raw", "", "Take the file's bytes as they are: unpack, decode and refuse nothing", 0});
  return own;
}

SharedReader open_raw(const std::string& path) { return open_file(path); }

SharedReader open_text(const std::string& path, const Params& params) {
  if (is_raw(params)) return open_raw(path);
  SharedReader reader = as_utf8(unpacked(open_file(path)), params);
  const std::string start = peek(reader, text_start_bytes);
  require_text(start, reader->name());
  return reader;
}

SharedReader open_texts(const std::vector<std::string>& paths, const Params& params, bool utf8_only) {
  const bool checks = utf8_only && paths.size() > 1 && !is_raw(params);
  return joined(paths, "\n", [params, checks](const std::string& path) {
    return checks ? only_utf8(open_text(path, params)) : open_text(path, params);
  });
}

SharedReader open_searched(const std::string& path, const Params& params) {
  if (is_raw(params)) return open_raw(path);
  SharedReader file = open_file(path);
  const bool compressed = is_compressed(file);
  return with_start_kept(compressed ? as_utf8(unpacked(file), params) : transcoded(file, params),
                         text_start_bytes);
}

void require_text(std::string_view start, const std::string& file_name) {
  const std::size_t zero = start.find('\0');
  if (zero == std::string_view::npos) return;
  reject(
      "{} is not a text: byte {} is zero. For a PDF, a document or a zip archive, pipe in its text; for "
      "UTF-16 with no "
      "byte-order mark, add --encoding UTF-16LE or UTF-16BE; to take its bytes as they are, add --raw",
      file_name, zero);
}

}  // namespace tally::datasets
