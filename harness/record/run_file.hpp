// A results folder, and one problem's run in it.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/machine/descriptor.hpp"
#include "harness/matrix/json.hpp"

namespace tally {

// Creates a unique folder in results/local, named after the matrix and the time.
std::filesystem::path create_new_folder(const std::string& matrix);

// Creates the folder and locks it against other runs. Throws InputError or filesystem_error.
class RunFolder {
 public:
  explicit RunFolder(std::filesystem::path path);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

enum class IfPresent : std::uint8_t { refuse, resume, overwrite };

// During the run, each row is appended at once to <problem>.journal.jsonl, whose first line is the context.
// finish() turns the journal into <problem>.json. Every member throws InputError.
class RunFile {
 public:
  // Reads and checks what is there, and changes nothing.
  RunFile(const RunFolder& folder, Json context, IfPresent if_present);

  // After this call, a run that is being overwritten can no longer be resumed.
  void set_ceilings(const Json& ceilings);
  // Adds a second measurement. Both are kept, and each ceiling becomes the higher of the two.
  void add_later_ceilings(const Json& later);
  const Json& context() const { return context_; }
  const std::vector<Json>& rows() const { return rows_; }
  bool has(const std::string& name) const { return names_.contains(name); }
  const std::filesystem::path& path() const { return results_; }

  void add(const Json& row);
  // The rounds of a cell that has more to come. Only the journal holds them.
  void add_round(const std::string& name, const Json& outcome);
  std::vector<Json>& rounds_of(const std::string& name) { return rounds_[name]; }
  void finish(double seconds);

 private:
  void load_journal();
  void load_results();
  void adopt(Json context);
  void keep(const Json& row);
  void start_journal();
  void append(const Json& line);
  void write_results() const;

  std::filesystem::path results_;
  std::filesystem::path journal_;
  Json context_;
  std::vector<Json> rows_;
  std::set<std::string> names_;
  std::map<std::string, std::vector<Json>> rounds_;
  Descriptor appending_;
  bool overwrites_ = false;
  bool results_are_current_ = false;
};

}  // namespace tally
