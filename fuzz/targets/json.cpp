// The reader of matrices and results, against the library's own parser.

#include "harness/matrix/json.hpp"

#include <sstream>

#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  std::istringstream in{std::string(input)};
  accepted([&] {
    const Json value = parse_json(in);
    require(value.dump() == Json::parse(input).dump(), "it is read as other JSON");
  });
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
