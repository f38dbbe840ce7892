// The options that all table readers share.
#pragma once

#include <optional>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/reject.hpp"

namespace tally::datasets {

inline std::vector<OptionSpec> with_table_options(std::vector<OptionSpec> own) {
  own.push_back(
      {"last-row", "total|data", "Leave out the rows that may be totals, or keep every total as data"});
  own.push_back({"hash-rows", "comments|data", "What the rows are that start with # and fit the table"});
  own.push_back({"decimal", ".|,", "The decimal mark, where numbers such as 1,234 leave it open"});
  own.push_back(encoding_option());
  return own;
}

// Returns 0 if --decimal was not given.
inline char given_decimal_mark(const Params& params) {
  const std::string* const mark = text_param(params, "decimal");
  if (mark == nullptr) return 0;
  if (*mark != "." && *mark != ",") reject("--decimal takes '.' or ',', not {}", excerpt(*mark));
  return mark->front();
}

// For an option such as --last-row: true if the option says `kind`, and false if it says "data".
inline std::optional<bool> given_row_kind(const Params& params, const std::string& option,
                                          std::string_view kind) {
  const std::string* const given = text_param(params, option);
  if (given == nullptr) return std::nullopt;
  if (*given != kind && *given != "data")
    reject("--{} takes {} or data, not {}", option, kind, excerpt(*given));
  return *given == kind;
}

}  // namespace tally::datasets
