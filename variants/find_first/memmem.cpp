// A library peer: the C library's memmem, on one thread. It takes linear time in glibc and musl.

#include <cstring>

#include "variants/find_first/contract.hpp"

namespace tally::find_first {
namespace {

class Memmem {
 public:
  Memmem(const Setup& setup, u64 /*capacity*/, Resources&) : needle_(setup.needle) {}

  void operator()(Input input, Output& output, Stream) const {
    const Bytes text = input.text;
    const void* const match = memmem(text.data(), text.size(), needle_.data(), needle_.size());
    output.offset[0] = match == nullptr ? not_found : static_cast<const u8*>(match) - text.data();
  }

 private:
  Bytes needle_;
};

TALLY_VARIANT(Memmem, .summary = "The C library's memmem", .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::find_first
