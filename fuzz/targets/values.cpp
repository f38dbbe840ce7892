// The values of flags: sizes, threads, params and shards.

#include <string>

#include "fuzz/target.hpp"
#include "harness/api/registry.hpp"
#include "harness/matrix/shard.hpp"
#include "harness/matrix/values.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  const std::string text(input);
  accepted([&] {
    const u64 size = parse_size(text);
    require(size < u64{1} << 53 && parse_size(std::to_string(size)) == size, "a size does not read back");
    if (text.find_first_not_of("0123456789") == std::string::npos)
      require(size == std::stoull(text), "a number of bytes is read as another");
  });
  accepted([&] { require(parse_threads(text) >= 1, "there is no thread"); });
  accepted([&] {
    const auto [index, count] = parse_shard(text, 1000);
    require(1 <= index && index <= count && count <= 1000, "a shard is out of range");
  });
  for (const Problem* problem : all_problems()) {
    accepted([&] {
      const auto [name, value] = parse_setting("--param", text);
      require(text.starts_with(name) && text.substr(name.size()) == "=" + value, "a setting loses text");
      const ParamValue parsed = parse_param(*problem, name, value);
      if (const i64* const number = std::get_if<i64>(&parsed))
        require(*number == std::stoll(value), "a param is read as another number");
    });
  }
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
