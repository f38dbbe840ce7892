// A journal, or a results file, as --resume reads it. The first byte says which: j or r.

#include <optional>
#include <sstream>

#include "fuzz/target.hpp"
#include "harness/record/ranking.hpp"
#include "harness/record/run_file.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  if (input.empty()) return;
  static const RunFolder folder(scratch_folder());
  const Json context = {{"problem", "p"}, {"matrix", "quick"}, {"cpu", {{"model", "c"}, {"threads", 1}}}};
  std::filesystem::remove(folder.path() / "p.journal.jsonl");
  scratch_file(input.front() == 'j' ? "p.journal.jsonl" : "p.json", input.substr(1));
  std::optional<RunFile> file;
  if (!accepted([&] { file.emplace(folder, context, IfPresent::resume); })) return;

  // Damage that --resume accepts would otherwise show only at the end of the run.
  require(file->context().at("ceilings").is_object(), "the ceilings have no names");
  file->finish(0);
  std::ostringstream ranking;
  print_ranking(ranking, file->context(), file->rows());
  require(RunFile(folder, context, IfPresent::resume).rows().size() == file->rows().size(), "a row is lost");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
