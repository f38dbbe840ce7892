#include "harness/profile/ncu.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <sstream>
#include <utility>

#include "harness/api/errors.hpp"
#include "harness/machine/process.hpp"

namespace tally::profiling {

std::vector<Launch> run_under_ncu(const Words& flags, const Words& arguments) {
  const Finished help = run_program({"ncu", "--help"});
  if (help.start_error != 0) {
    throw Unavailable(
        "there is no ncu on PATH. It is Nsight Compute's command, which comes with the CUDA toolkit, "
        "often in /usr/local/cuda/bin, and as conda-forge's nsight-compute");
  }
  // The harness does not lock the clocks, so ncu must not. The C locale fixes how it prints numbers.
  Words command = {"env",
                   "LC_ALL=C",
                   "ncu",
                   "--target-processes=application-only",
                   "--profile-from-start=off",
                   "--clock-control=none",
                   "--csv",
                   "--print-units=base"};
  // From 2024.2, it shortens kernels' names by what else a run holds, so two runs could disagree on them.
  if (help.output.find("--rename-kernels") != std::string::npos) command.emplace_back("--rename-kernels=off");
  command.insert(command.end(), flags.begin(), flags.end());
  command.push_back(std::filesystem::read_symlink("/proc/self/exe"));
  command.insert(command.end(), arguments.begin(), arguments.end());
  const auto [start_error, succeeded, log] = run_program(command);
  if (log.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw Unavailable(
        "this user may not read the GPU's counters. Run as root, in a container with --cap-add=SYS_ADMIN, or "
        "load the driver with NVreg_RestrictProfilingToAdminUsers=0");
  }
  std::vector<Launch> launches = launches_in(log);
  // A failed run may hold only a part of its last variant's launches.
  if (!succeeded && !launches.empty())
    launches.erase(std::ranges::find(launches, launches.back().mark, &Launch::mark), launches.end());
  if (!launches.empty()) return launches;
  const std::size_t error = std::min(log.find("==ERROR=="), log.size());
  if (!succeeded && error == log.size())
    throw Unavailable("ncu crashed. Profile the variants one at a time, or try another --size");
  throw Unavailable("ncu profiled no kernel. " + printable(log.substr(error, log.find('\n', error) - error)));
}

// The CSV has a line for each launch and metric, whose every field is quoted.
std::vector<Launch> launches_in(const std::string& log) {
  std::vector<Launch> launches;
  Words header;
  u32 mark = 0;
  std::string id;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('"')) continue;
    Words fields;
    std::istringstream in(line);
    for (std::string field; in >> std::quoted(field, '"', '\0'); in.ignore()) fields.push_back(field);
    if (header.empty()) header = fields;
    if (fields == header || fields.size() != header.size()) continue;
    const auto field = [&](const char* name) {
      return fields.at(std::ranges::find(header, name) - header.begin());
    };
    if (short_name(field("Kernel Name")) == "tally_mark") {
      mark = std::stoul(field("Grid Size").substr(1));  // as in "(7, 1, 1)"
      continue;
    }
    if (std::exchange(id, field("ID")) != field("ID")) launches.push_back({mark, field("Kernel Name")});
    std::string number = field("Metric Value");
    std::erase(number, ',');
    if (const double value = std::strtod(number.c_str(), nullptr); std::isfinite(value))
      launches.back().values[field("Metric Name")] = value;
  }
  return launches;
}

std::string short_name(const std::string& kernel) {
  // It drops all in brackets, and keeps the last word.
  std::string word;
  int depth = 0;
  bool ended = false;
  for (const char letter : kernel) {
    depth += letter == '<' || letter == '(' ? 1 : 0;
    const bool in_word =
        depth == 0 && (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_');
    if (in_word && ended) word.clear();
    if (in_word) word += letter;
    ended = !in_word;
    depth -= depth > 0 && (letter == '>' || letter == ')') ? 1 : 0;
  }
  return word;
}

}  // namespace tally::profiling
