// A library peer: Hyperscan, or its fork Vectorscan, with the needle as one literal. Compiling it is untimed.

#include "variants/find_first/contract.hpp"

#ifdef TALLY_HAS_HYPERSCAN
#include <hs/hs.h>
#endif

namespace tally::find_first {
namespace {

#ifdef TALLY_HAS_HYPERSCAN

void check(hs_error_t status, const char* what) {
  if (status != HS_SUCCESS && status != HS_SCAN_TERMINATED)
    throw std::runtime_error(std::string(what) + " failed with code " + std::to_string(status));
}

class Hyperscan {
 public:
  Hyperscan(const Setup& setup, u64 /*capacity*/, Resources&) : needle_(setup.needle) {
    if (hs_valid_platform() != HS_SUCCESS) throw Unavailable("Hyperscan does not support this CPU");
    if (needle_.empty()) throw Refusal("Hyperscan takes no empty literal");
    // Escape it as a regex, since the literal compiler takes a leading zero byte for an empty literal.
    std::string pattern;
    for (const u8 byte : needle_) {
      constexpr const char* digits = "0123456789abcdef";
      pattern += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
    hs_database_t* database = nullptr;
    hs_compile_error_t* error = nullptr;
    if (hs_compile(pattern.c_str(), 0, HS_MODE_BLOCK, nullptr, &database, &error) != HS_SUCCESS) {
      const std::string why = error->message;
      hs_free_compile_error(error);
      throw Refusal("Hyperscan says: " + why);
    }
    database_.reset(database);
    hs_scratch_t* scratch = nullptr;
    check(hs_alloc_scratch(database, &scratch), "hs_alloc_scratch");
    scratch_.reset(scratch);
  }

  void operator()(Input input, Output& output, Stream) const {
    constexpr u64 max_starts = u64{1} << 31;  // a block's length has 32 bits
    const auto stop_at_first = [](unsigned, unsigned long long, unsigned long long to, unsigned, void* end) {
      *static_cast<u64*>(end) = to;
      return 1;
    };
    output.offset[0] = not_found;
    for (u64 first = 0; first < count_starts(input.text, needle_); first += max_starts) {
      const std::string_view block =
          as_chars(text_for_starts(input.text, needle_, first, first + max_starts));
      u64 end = not_found;
      check(hs_scan(database_.get(), block.data(), block.size(), 0, scratch_.get(), stop_at_first, &end),
            "hs_scan");
      if (end == not_found) continue;
      output.offset[0] = first + end - needle_.size();
      return;
    }
  }

 private:
  struct Free {
    void operator()(hs_database_t* database) const { hs_free_database(database); }
    void operator()(hs_scratch_t* scratch) const { hs_free_scratch(scratch); }
  };

  Bytes needle_;
  std::unique_ptr<hs_database_t, Free> database_;
  std::unique_ptr<hs_scratch_t, Free> scratch_;
};

#else

struct Hyperscan {
  Hyperscan(const Setup&, u64 /*capacity*/, Resources&) {
    throw Unavailable("neither Hyperscan nor Vectorscan was installed when the program was built");
  }
  void operator()(Input, Output&, Stream) const {}
};

#endif

TALLY_VARIANT(Hyperscan, .summary = "Hyperscan or Vectorscan, where installed", .role = Role::peer,
              .reproducible = true, .refuses = "An empty needle, or one too long for its compiler");

}  // namespace
}  // namespace tally::find_first
