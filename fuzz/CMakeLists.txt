# The parsers alone, built by Clang with libFuzzer, ASan and UBSan. scripts/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(TallybenchFuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(fmt 9 CONFIG REQUIRED)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)
include(../cmake/TextLibraries.cmake)

cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
set(patterns
    fuzz/*.cpp fuzz/targets/*.cpp datasets/*.cpp datasets/formats/*.cpp datasets/tables/*.cpp
    harness/api/*.cpp harness/matrix/*.cpp harness/record/*.cpp harness/machine/*file*.cpp harness/machine/host.cpp harness/feeds/feed.cpp
    variants/grid_binning/contract.cpp variants/grid_binning/problem/*.cpp
    variants/linear_binning/contract.cpp variants/linear_binning/problem/*.cpp
    variants/portfolio_value/contract.cpp variants/portfolio_value/problem/*.cpp variants/portfolio_value/detail/slice.cpp)
list(TRANSFORM patterns PREPEND ${root}/)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_executable(tally_fuzz ${sources})
target_include_directories(tally_fuzz PRIVATE ${root})
target_include_directories(tally_fuzz SYSTEM PRIVATE ${tally_text_headers})
# LLVM's OpenMP packages conflict with each other, so omp.h may belong to another version than the compiler.
file(GLOB omp_headers /usr/lib/llvm-*/lib/clang/*/include/omp.h)
if(omp_headers)
  list(GET omp_headers -1 omp_header)
  cmake_path(GET omp_header PARENT_PATH omp_folder)
  target_compile_options(tally_fuzz PRIVATE -idirafter${omp_folder})
endif()
target_link_libraries(tally_fuzz PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${tally_text_libraries} gomp)
target_precompile_headers(tally_fuzz PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <optional> <variant>
                                             <fmt/format.h>)
target_compile_definitions(tally_fuzz PRIVATE _GLIBCXX_ASSERTIONS)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(tally_fuzz PRIVATE ${sanitizers} -O1 -gline-tables-only -ffunction-sections)
# These files also refer to feeds and devices, which no parser runs and which would double the build.
# Those are left out, so a call to address 0 means that a parser's file is missing above.
target_link_options(tally_fuzz PRIVATE ${sanitizers} -no-pie LINKER:--gc-sections,--unresolved-symbols=ignore-all)
