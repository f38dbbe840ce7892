#include "harness/record/run_file.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <pthread.h>
#include <sys/file.h>

#include <chrono>
#include <cmath>
#include <cstring>
#include <ctime>
#include <fstream>
#include <sstream>
#include <thread>

#include "harness/api/errors.hpp"
#include "harness/api/replace_file.hpp"
#include "harness/machine/draft.hpp"
#include "harness/record/advice.hpp"
#include "harness/record/context.hpp"
#include "harness/record/ranking.hpp"
#include "harness/record/rows.hpp"

namespace tally {

namespace fs = std::filesystem;

namespace {

// Resumed rows are printed only at the end of the run, which would be too late to find that they are damaged.
void check_printable(const Json& context, const std::vector<Json>& rows) {
  if (!context.at("ceilings").is_object()) throw InputError("its ceilings are damaged");
  std::ostringstream unseen;
  print_ranking(unseen, context, rows);
  print_advice(unseen, context, rows, std::nullopt);
}

// Forked workers close these locks. Otherwise a worker that outlives a killed run, as it does while the GPU
// driver cleans up, would block --resume.
std::set<Descriptor*>& held_locks() {
  static std::set<Descriptor*> locks;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
    for (Descriptor* lock : locks) *lock = Descriptor();
  });
  return locks;
}

// Retries for a second, because a killed run releases its lock only after its memory.
bool take_lock(const Descriptor& folder) {
  for (int tries = 0; tries < 20; ++tries) {
    // Some network file systems have no locks, which is no reason not to run.
    if (flock(folder.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

[[noreturn]] void throw_interrupted(const InputError& cause) {
  throw InputError(std::string(cause.what()) + "; finished cells are kept, and --resume goes on from them");
}

}  // namespace

fs::path create_new_folder(const std::string& matrix) {
  const fs::path parent = "results/local";
  fs::create_directories(parent);
  const std::time_t now = std::time(nullptr);
  const std::string stem =
      fmt::format("{}-{:%Y%m%d-%H%M%S}", fs::path(matrix).stem().string(), *std::localtime(&now));
  // mkdir is atomic, so two runs that start together get different folders.
  fs::path folder = parent / stem;
  for (int again = 2; !fs::create_directory(folder); ++again)
    folder = parent / fmt::format("{}-{}", stem, again);
  return folder;
}

RunFolder::RunFolder(fs::path path) : path_(std::move(path)) {
  fs::create_directories(path_);
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) throw_write_error(path_);
  if (!take_lock(lock_)) throw InputError("another run is writing to " + printable(path_.string()));
  // Permissions do not show a read-only or full disk, so this writes a test file.
  const fs::path probe = path_ / ".writable";
  const Descriptor file(open(probe.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!file || unlink(probe.c_str()) != 0 || !file.write_all("\n")) throw_write_error(path_);
  held_locks().insert(&lock_);
}

RunFolder::~RunFolder() { held_locks().erase(&lock_); }

RunFile::RunFile(const RunFolder& folder, Json context, IfPresent if_present)
    : results_(folder.path() / (context.at("problem").get<std::string>() + ".json")),
      journal_(fs::path(results_).replace_extension(".journal.jsonl")),
      context_(std::move(context)) {
  const bool unfinished = fs::exists(journal_);
  const fs::path& present = unfinished ? journal_ : results_;
  const std::string name = printable(present.string());
  if (fs::is_directory(results_)) throw InputError(printable(results_.string()) + " is a folder");
  if (!fs::exists(present)) return;
  overwrites_ = if_present == IfPresent::overwrite;
  if (overwrites_) return;
  if (if_present == IfPresent::refuse) {
    throw InputError(
        name + " holds " + (unfinished ? "an unfinished" : "a") +
        " run; add --resume to continue it or --overwrite to replace it, or choose another --out");
  }
  try {
    results_are_current_ = !unfinished;
    unfinished ? load_journal() : load_results();
    check_printable(context_, rows_);
  } catch (const InputError& error) {
    throw InputError("cannot resume " + name + ": " + error.what());
  } catch (const Json::exception& error) {
    throw InputError("cannot resume " + name + ": it is damaged: " + printable(error.what()));
  }
}

void RunFile::load_journal() {
  std::ifstream in(journal_);
  int number = 1;
  // A last line without a newline was cut off by a kill or a full disk, and its cell runs again.
  for (std::string line; std::getline(in, line) && !in.eof(); ++number) {
    // After a power cut, the last line may hold zeros where a block never reached the disk.
    if (line.find('\0') != std::string::npos && in.peek() == EOF) break;
    try {
      std::istringstream text(line);
      if (const Json entry = parse_json(text); number == 1) {
        adopt(entry.at("context"));
      } else if (entry.contains("round")) {
        measured_outcome({entry.at("round")}, 0);  // which throws if it is damaged
        rounds_[entry.at("name")].push_back(entry.at("round"));
      } else {
        keep(entry);
      }
    } catch (const InputError& error) {
      throw InputError("line " + std::to_string(number) + ": " + error.what());
    }
  }
  if (!in.eof()) throw InputError(std::string("it cannot be read: ") + std::strerror(errno));
  if (number == 1) throw InputError("it has no whole first line, and so no finished cell; delete it");
}

void RunFile::load_results() {
  std::ifstream in(results_);
  const Json run = parse_json(in);
  adopt(run.at("context"));
  for (const char* list : {"benchmarks", "unmeasured"}) {
    for (const Json& row : run.at(list)) keep(row);
  }
}

void RunFile::adopt(Json context) {
  check_resumable(context, context_);
  // A matrix's name means exactly its cells, so a mix of two is "custom".
  if (context.at("matrix") != context_.at("matrix")) {
    context["matrix"] = "custom";
    results_are_current_ = false;
  }
  context_ = std::move(context);
}

void RunFile::keep(const Json& row) {
  const std::string name = row.at("name");
  if (!row.contains(is_measured(row) ? "samples_ns" : "reason") || !row.at("size").is_number_integer() ||
      !row.at("threads").is_number_integer())
    throw InputError("the row " + excerpt(name) + " is not whole");
  if (names_.insert(name).second) rows_.push_back(row);
  rounds_.erase(name);
}

void RunFile::set_ceilings(const Json& ceilings) {
  context_["ceilings"] = ceilings;
  // Otherwise, after a kill before this problem's turn, --resume would take the old results for new ones.
  if (overwrites_) start_journal();
}

void RunFile::add_later_ceilings(const Json& later) {
  if (later.empty()) return;
  context_["ceilings_before"] = Json(context_.at("ceilings"));
  context_["ceilings_after"] = later;
  Json& ceilings = context_.at("ceilings");
  for (const auto& item : later.items())
    ceilings[item.key()] = std::max(ceilings.value(item.key(), 0.0), item.value().get<double>());
  results_are_current_ = false;
}

void RunFile::start_journal() {
  const auto write = [&](std::ostream& out) {
    out << to_line({{"context", context_}}) << '\n';
    for (const Json& row : rows_) out << to_line(row) << '\n';
    for (const auto& [name, rounds] : rounds_) {
      for (const Json& round : rounds) out << to_line({{"name", name}, {"round", round}}) << '\n';
    }
  };
  replace_file(journal_, write, results_);
  appending_ = Descriptor(open(journal_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!appending_) throw_write_error(journal_);
  results_are_current_ = false;
}

void RunFile::append(const Json& line) {
  try {
    if (!appending_) start_journal();
    if (!appending_.write_all(to_line(line) + '\n') || fdatasync(appending_.get()) != 0)
      throw_write_error(journal_);
  } catch (const InputError& error) {
    throw_interrupted(error);
  }
}

void RunFile::add(const Json& row) {
  append(row);
  keep(row);
}

void RunFile::add_round(const std::string& name, const Json& outcome) {
  append({{"name", name}, {"round", outcome}});
  rounds_[name].push_back(outcome);
}

void RunFile::finish(double seconds) {
  if (appending_) context_["run_seconds"] = std::round(seconds * 10) / 10;
  try {
    if (!results_are_current_) write_results();
  } catch (const InputError& error) {
    throw_interrupted(error);
  }
  appending_ = Descriptor();  // a deleted file uses disk space until it is closed
  for (const fs::path& spent : {draft_of(results_), draft_of(journal_), journal_}) {
    if (unlink(spent.c_str()) != 0 && errno != ENOENT) throw_write_error(spent);
  }
}

void RunFile::write_results() const {
  // One row per line keeps the file small and its diffs readable.
  const auto write = [&](std::ostream& out) {
    out << "{\n\"context\": " << context_.dump(2, ' ', false, Json::error_handler_t::replace);
    for (const bool measured : {true, false}) {
      out << ",\n" << (measured ? "\"benchmarks\": [" : "\"unmeasured\": [");
      const char* separator = "\n";
      for (const Json& row : rows_) {
        if (is_measured(row) == measured) out << std::exchange(separator, ",\n") << to_line(row);
      }
      out << "\n]";
    }
    out << "\n}\n";
  };
  replace_file(results_, write, journal_);
}

}  // namespace tally
