// A caller's names and quotes, checked and copied, since a champion's setup must last as long as it does.
#pragma once

#include <vector>

#include "library/include/tallybench/tallybench.h"
#include "variants/portfolio_value/contract.hpp"

namespace tally::library {

// Throws InputError unless it is 8, 16 or 32.
void require_name_width(u64 name_bytes);

class Quotes {
 public:
  // Throws InputError, which names the row at fault.
  Quotes(const void* names, u64 name_bytes, const tallybench_quote* quotes, u64 count);

  portfolio_value::Setup setup() const {
    return {name_words_, {names_.data(), names_.size()}, {quotes_.data(), quotes_.size()}};
  }

 private:
  u32 name_words_;
  std::vector<u64> names_;
  std::vector<portfolio_value::Quote> quotes_;
};

}  // namespace tally::library
