// A library peer: std::string_view::find. In libstdc++ it calls memchr for the needle's first byte and then
// compares, so it is slow where that byte is common.

#include <string_view>

#include "variants/find_first/contract.hpp"

namespace tally::find_first {
namespace {

static_assert(std::string_view::npos == not_found);

class StringViewFind {
 public:
  StringViewFind(const Setup& setup, u64 /*capacity*/, Resources&) : needle_(as_chars(setup.needle)) {}

  void operator()(Input input, Output& output, Stream) const {
    output.offset[0] = as_chars(input.text).find(needle_);
  }

 private:
  std::string_view needle_;
};

TALLY_VARIANT(StringViewFind, .summary = "std::string_view::find", .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::find_first
