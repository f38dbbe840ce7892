#include "datasets/real_data.hpp"

#include "datasets/formats/compression.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/share_folder.hpp"

namespace tally::datasets {

File read_real_data(const std::string& name) {
  const std::filesystem::path path = share_folder() / "data" / name;
  const auto no_data = [&](const std::string& why) {
    return Unavailable("no data: " + name + " " + why + "; run `make datasets`");
  };
  if (!std::filesystem::exists(path)) throw no_data("is missing");
  File file;
  try {
    SharedReader reader = open_file(path);
    if (name.ends_with(".gz") && !is_compressed(reader)) throw InputError("not compressed");
    file = read_all(*unpacked(reader));
  } catch (const InputError&) {
    throw no_data("is damaged and must be fetched again");
  }
  if (file.bytes.size() == 0) throw no_data("is empty");
  file.name = name;
  return file;
}

}  // namespace tally::datasets
