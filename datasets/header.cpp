#include "datasets/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <tuple>

#include "datasets/cells.hpp"
#include "datasets/table_text.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

std::string_view without_unit(std::string_view field) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Pair, 3> brackets = {{{"(", ")"}, {"[", "]"}, {"\uFF08", "\uFF09"}}};
  for (const auto& [open, close] : brackets) {
    if (field.ends_with(close)) return trim_cell(field.substr(0, field.rfind(open)));
  }
  take_suffix(field, "%");
  return trim_cell(field);
}

// A row, tried as the header.
struct Candidate {
  Rows before;  // its next row is the one
  u64 line;
  u64 title_rows;
  i64 width;
  std::vector<const WantedColumn*> lacking = {};

  // The least is the best: the first whole header, or else the widest of the nearest misses.
  auto rank() const { return std::tuple(lacking.size(), lacking.empty() ? 0 : -width, line, -width); }
};

std::string why_no_header(const WantedColumn& column, const Rows& nearest, const std::string& file_name) {
  std::vector<std::string> names(column.names.size());
  std::ranges::transform(column.names, names.begin(), excerpt);
  std::string advice = column.option.empty() ? "" : "; name the column with " + column.option;
  if (nearest.fields().size() == 1) advice = "; columns must be separated by commas, semicolons or tabs";
  return fmt::format("{} has no header with a column of {} ({}): line {} has {}{}", file_name, column.holds,
                     fmt::join(names, " or "), nearest.line(), listed(nearest.fields()), advice);
}

}  // namespace

std::size_t count_named(Rows::Fields fields) {
  std::size_t count = fields.size();
  while (count > 0 && fields[count - 1].empty()) --count;
  return count;
}

std::vector<std::size_t> places_of(const WantedColumn& column, Rows::Fields fields) {
  for (const std::string& name : column.names) {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> with_unit;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].size() < name.size()) continue;
      if (equal_in_any_case(fields[i], name)) {
        exact.push_back(i);
      } else if (is_headed(fields[i], name) &&
                 (column.numeric || fields[i].find('%') == std::string_view::npos)) {
        with_unit.push_back(i);  // but a column of percentages holds no text, whatever it is called
      }
    }
    if (!exact.empty()) return exact;
    if (!with_unit.empty()) return with_unit;
  }
  return {};
}

std::string listed(Rows::Fields fields) {
  constexpr std::size_t most = 20;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(most, fields.size()); ++i) shown.push_back(excerpt(fields[i]));
  return fmt::format("{}{}", fmt::join(shown, ", "), fields.size() > most ? ", ..." : "");
}

Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted,
                 const std::string& file_name) {
  check_cell_lengths(row, file_name);
  const Rows::Fields fields = row.fields();
  Header header{row.ahead(),         row.line(), title_rows, {fields.begin(), fields.end()},
                count_named(fields), wanted};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::vector<std::size_t> places = places_of(wanted[i], fields);
    if (places.size() > 1) {
      const std::string& one = header.fields[places[0]];
      const std::string& other = header.fields[places[1]];
      const bool can_choose = !wanted[i].option.empty() && !equal_in_any_case(one, other);
      throw InputError(fmt::format("{}, line {}: both {} and {} could hold the {}; {}", file_name,
                                   header.line, excerpt(one), excerpt(other), wanted[i].holds,
                                   can_choose ? "choose one with " + wanted[i].option : "rename one"));
    }
    header.places.push_back(places.empty() ? std::nullopt : std::optional(places.front()));
  }
  return header;
}

bool is_headed(std::string_view field, std::string_view name) {
  if (equal_in_any_case(field, name)) return true;
  take_prefix(field, "#");  // NumPy writes its header as a comment
  return equal_in_any_case(without_unit(field), name);
}

Header find_header(const File& file, const std::vector<WantedColumn>& wanted) {
  std::optional<Candidate> best;
  for (const char separator : {',', ';', '\t'}) {
    Rows rows(file.text(), separator);
    u64 titles = 0;
    for (Rows before = rows.ahead(); titles <= most_title_rows && rows.next(); before = rows.ahead()) {
      if (best && best->lacking.empty() && rows.line() > best->line) break;
      if (rows.filled() == 0) continue;
      Candidate candidate{before.ahead(), rows.line(), titles++, std::ssize(rows.fields())};
      for (const WantedColumn& column : wanted) {
        if (!column.optional && places_of(column, rows.fields()).empty())
          candidate.lacking.push_back(&column);
      }
      if (!best || candidate.rank() < best->rank()) best = std::move(candidate);
    }
  }
  if (!best) throw InputError(file.name + " is empty; a table needs at least its header");
  Rows& row = best->before;
  row.next();
  if (!best->lacking.empty()) throw InputError(why_no_header(*best->lacking.front(), row, file.name));
  return header_at(row, best->title_rows, wanted, file.name);
}

}  // namespace tally::datasets
