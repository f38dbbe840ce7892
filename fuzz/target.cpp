// libFuzzer's entry points. TALLY_FUZZ_TARGET picks the target, so that one program serves them all.

#include "fuzz/target.hpp"

#include <algorithm>
#include <clocale>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <cwchar>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <vector>

// Declared here because the lint tools come without the sanitizers' headers. Unlike standard error,
// what it prints gets past -close_fd_mask.
extern "C" void __sanitizer_report_error_summary(const char*);  // NOLINT(bugprone-reserved-identifier)

namespace tally::fuzz {
namespace {

namespace fs = std::filesystem;

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

Target chosen = nullptr;
bool stretching = false;

// Inputs that are short enough to fuzz hide quadratic time, so this repeats one part of them many times.
void run_stretched(std::string_view input) {
  constexpr std::size_t bytes = std::size_t{256} << 10;
  constexpr std::clock_t most_seconds = 5;
  if (input.empty()) return;
  std::minstd_rand random(std::hash<std::string_view>{}(input));
  const std::size_t first = random() % input.size();
  const std::size_t longest = random() % 2 == 0 ? 2 : 40;
  const std::string_view part = input.substr(first, 1 + random() % longest);
  std::vector<char> text(input.begin(), input.begin() + first);
  while (text.size() < bytes) text.insert(text.end(), part.begin(), part.end());
  text.insert(text.end(), input.begin() + first, input.end());
  const std::clock_t start = std::clock();
  chosen({text.data(), text.size()});
  require(std::clock() - start < most_seconds * CLOCKS_PER_SEC,
          "slow with " + excerpt(part) + " repeated at byte " + std::to_string(first));
}

}  // namespace

bool add_target(Target target, const char* file) {
  return targets().emplace(fs::path(file).stem(), target).second;
}

void require(bool condition, std::string_view what) {
  if (condition) return;
  __sanitizer_report_error_summary(("FINDING: " + printable(what)).c_str());
  std::abort();
}

bool is_printable(std::string_view text) {
  std::mbstate_t state{};
  while (!text.empty()) {
    wchar_t code = 0;
    const std::size_t length = std::mbrtowc(&code, text.data(), text.size(), &state);
    if (length > text.size() || code < ' ' || (code >= 0x7F && code < 0xA0) || code > 0x10FFFF) return false;
    // Line separators and bidirectional overrides.
    if ((code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069)) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string take(std::string_view& input, char end) {
  std::string taken(input.substr(0, input.find(end)));
  input.remove_prefix(std::min(input.size(), taken.size() + 1));
  return taken;
}

const fs::path& scratch_folder() {
  static const struct Folder {
    Folder() {
      std::string name = fs::temp_directory_path() / "tally-fuzz-XXXXXX";
      require(mkdtemp(name.data()) != nullptr, "cannot make a temporary folder");
      path = name;
    }
    ~Folder() { fs::remove_all(path); }
    fs::path path;
  } folder;
  return folder.path;
}

std::string scratch_file(const fs::path& name, std::string_view bytes) {
  const fs::path path = scratch_folder() / name;
  require(!(std::ofstream(path, std::ios::binary) << bytes).flush().fail(), "cannot write a temporary file");
  return path;
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const name = std::getenv("TALLY_FUZZ_TARGET");
  if (name == nullptr || !targets().contains(name)) {
    std::cerr << "Set TALLY_FUZZ_TARGET to one of:";
    for (const auto& entry : targets()) std::cerr << ' ' << entry.first;
    std::cerr << '\n';
    std::exit(2);
  }
  chosen = targets().at(name);
  stretching = std::getenv("TALLY_FUZZ_STRETCH") != nullptr;
  require(std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr, "there is no locale C.UTF-8");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    (stretching ? run_stretched : chosen)({reinterpret_cast<const char*>(data), size});
  } catch (const std::exception& error) {
    require(false, std::string("an exception that is not the user's fault: ") + error.what());
  }
  return 0;
}

}  // namespace tally::fuzz
