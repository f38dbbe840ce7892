// A library peer: uthash, a C library with separate chaining, keyed by the name as a string. The entries are
// in one array here, which is as cache-friendly as the library allows.

#include <new>
#include <vector>

#include "variants/portfolio_value/detail/string_names.hpp"
#include "variants/portfolio_value/plain_loop.hpp"

#ifdef TALLY_HAS_UTHASH
#define uthash_fatal(message) throw std::bad_alloc()
#include <uthash.h>
#endif

namespace tally::portfolio_value {
namespace {

#ifdef TALLY_HAS_UTHASH

class Uthash {
 public:
  Uthash(const Setup& setup, u64 /*capacity*/, Resources&)
      : name_words_(setup.name_words), entries_(setup.quotes.size()) {
    for (u64 row = 0; row < entries_.size(); ++row) {
      Entry* const entry = &entries_[row];
      const std::string_view name = name_string(setup.names, name_words_, row);
      entry->quote = setup.quotes[row];
      name.copy(entry->name, name.size());
      HASH_ADD(hh, head_, name, name.size(), entry);
    }
  }
  Uthash(const Uthash&) = delete;
  Uthash& operator=(const Uthash&) = delete;
  ~Uthash() { HASH_CLEAR(hh, head_); }

  void operator()(const Input& input, Output& output, Stream) const {
    sum_portfolios(input, output.totals_for(input), [&](u64 i) {
      const std::string_view name = name_string(input.names, name_words_, i);
      const Entry* entry = nullptr;
      HASH_FIND(hh, head_, name.data(), name.size(), entry);
      return (entry == nullptr ? Found{} : Found{entry->quote, true}).times(input.weights[i]);
    });
  }

 private:
  struct Entry {
    Quote quote;
    char name[32];
    UT_hash_handle hh;
  };

  u32 name_words_;
  std::vector<Entry> entries_;
  Entry* head_ = nullptr;
};

#else

struct Uthash {
  Uthash(const Setup&, u64 /*capacity*/, Resources&) {
    throw Unavailable("uthash was not installed when the program was built");
  }
  void operator()(const Input&, Output&, Stream) const {}
};

#endif

TALLY_VARIANT(Uthash, .summary = "uthash's linked buckets, keyed by the name as a string",
              .sums = Summing::float64, .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::portfolio_value
