#include "fuzz/solve.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "fuzz/target.hpp"
#include "harness/api/readers.hpp"
#include "harness/api/registry.hpp"
#include "harness/matrix/values.hpp"

namespace tally::fuzz {

std::optional<AnyData> solve(const std::string& name, const std::string& path, std::string_view options,
                             Params given) {
  const Problem& problem = find_problem(name);
  given.merge(standard_params(problem));
  while (!options.empty()) {
    const std::string setting = take(options, ';');
    std::string_view value = setting;
    const auto spec = std::ranges::find(problem.options, take(value, '='), &OptionSpec::name);
    // A command line has no zero byte.
    if (spec != problem.options.end() && spec->value_name != "FILE" && value.find('\0') == value.npos)
      given.emplace(spec->name, std::string(value));
  }

  AnyData data;
  std::ostringstream answer;
  const bool solved = accepted([&] {
    data = problem.read(path, given);
    if (data.reader) {
      const Span<char> bytes = data.storage.adopt(read_to_end(*data.reader));
      check_whole_items(data.reader->name(), bytes.size(), problem.item_bytes());
      data.input = problem.from_bytes({reinterpret_cast<const std::byte*>(bytes.data()), bytes.size()});
    }
    problem.print(answer, data, problem.reference(data.setup, data.input), given, Format::json);
  });
  if (!solved) return std::nullopt;
  require(nlohmann::json::accept(answer.view()), "the answer is not JSON");
  return data;
}

}  // namespace tally::fuzz
