#include "harness/record/run_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "harness/api/errors.hpp"
#include "harness/record/context.hpp"
#include "harness/record/replace_file.hpp"
#include "harness/record/rows.hpp"

namespace tally {

namespace fs = std::filesystem;

RunFolder::RunFolder(fs::path path) : path_(std::move(path)) {
  const std::string name = printable(path_.string());
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw InputError("cannot create the folder " + name + ": " + error.message());
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) throw_write_error(path_);
  // Some network file systems have no locks, which is no reason not to run.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another run is writing to " + name);
  }
  // Only writing tells: permissions say nothing of a read-only or full disk.
  const fs::path probe = path_ / ".writable";
  const Descriptor file(open(probe.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!file || unlink(probe.c_str()) != 0 || !file.write_all("\n")) throw_write_error(path_);
}

RunFile::RunFile(const RunFolder& folder, Json context, IfPresent if_present)
    : results_(folder.path() / (context.at("problem").get<std::string>() + ".json")),
      journal_(fs::path(results_).replace_extension(".journal.jsonl")),
      context_(std::move(context)) {
  const bool unfinished = fs::exists(journal_);
  const fs::path& present = unfinished ? journal_ : results_;
  const std::string name = printable(present.string());
  if (fs::is_directory(results_)) throw InputError(printable(results_.string()) + " is a folder");
  if (!fs::exists(present) || if_present == IfPresent::overwrite) return;
  if (if_present == IfPresent::refuse) {
    throw InputError(
        name + " holds " + (unfinished ? "an unfinished" : "a") +
        " run; add --resume to continue it or --overwrite to replace it, or choose another --out");
  }
  try {
    Json before = unfinished ? load_journal() : load_results();
    if (const std::string why = why_not_resumable(before, context_); !why.empty()) throw InputError(why);
    // The name of a matrix promises all of its cells, and no others.
    if (before.at("matrix") != context_.at("matrix")) before["matrix"] = "custom";
    context_ = std::move(before);
  } catch (const InputError& error) {
    throw InputError("cannot resume " + name + ": " + error.what());
  } catch (const Json::exception& error) {
    throw InputError("cannot resume " + name + ": it is damaged: " + error.what());
  }
}

Json RunFile::load_journal() {
  std::ifstream in(journal_);
  Json context;
  std::string line;
  // A last line with no end was cut off by a kill or a full disk, and its cell runs again.
  for (int number = 1; std::getline(in, line) && !in.eof(); ++number) {
    try {
      std::istringstream text(line);
      if (number == 1) {
        context = parse_json(text).at("context");
      } else {
        keep(parse_json(text));
      }
    } catch (const InputError& error) {
      throw InputError("line " + std::to_string(number) + ": " + error.what());
    }
  }
  if (context.is_null()) throw InputError("it has no first line");
  return context;
}

Json RunFile::load_results() {
  std::ifstream in(results_);
  const Json run = parse_json(in);
  for (const char* list : {"benchmarks", "unmeasured"}) {
    for (const Json& row : run.at(list)) keep(row);
  }
  return run.at("context");
}

void RunFile::keep(const Json& row) {
  const std::string name = row.at("name");
  if (!row.contains(is_measured(row) ? "samples_ns" : "reason"))
    throw InputError("the row " + excerpt(name) + " is not whole");
  if (names_.insert(name).second) rows_.push_back(row);
}

void RunFile::start_journal() {
  replace_file(journal_, [&](std::ostream& out) {
    out << to_line({{"context", context_}}) << '\n';
    for (const Json& row : rows_) out << to_line(row) << '\n';
  });
  appending_ = Descriptor(open(journal_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

void RunFile::add(const Json& row) {
  if (!appending_) start_journal();
  if (!appending_ || !appending_.write_all(to_line(row) + '\n') || fdatasync(appending_.get()) != 0) {
    throw_write_error(journal_);
  }
  keep(row);
}

void RunFile::finish(double seconds) {
  if (appending_) context_["run_seconds"] = std::round(seconds * 10) / 10;
  // A row to a line keeps the file small, and its diffs readable.
  replace_file(results_, [&](std::ostream& out) {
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
  });
  fs::remove(journal_);
}

}  // namespace tally
