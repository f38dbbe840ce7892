# The libraries, all from the system. `make` installs those that are missing.

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)
find_package(CLI11 2 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

target_link_libraries(tally_settings INTERFACE OpenMP::OpenMP_CXX Threads::Threads hwy::hwy fmt::fmt)
