# A project of its own, as yours would be. docs/own-program.md has the commands.
cmake_minimum_required(VERSION 3.25)
project(TallybenchExamples LANGUAGES C CXX)

set(TALLYBENCH_URL "" CACHE STRING "A git URL to build Tallybench from; empty to find an installed one")
set(TALLYBENCH_TAG main CACHE STRING "The branch, tag or commit to take from there")

if(TALLYBENCH_URL)
  include(FetchContent)
  FetchContent_Declare(Tallybench GIT_REPOSITORY ${TALLYBENCH_URL} GIT_TAG ${TALLYBENCH_TAG})
  FetchContent_MakeAvailable(Tallybench)
else()
  find_package(Tallybench 0.1 REQUIRED)
endif()

enable_testing()

# Each example checks its own answers, and exits with 77 if it needs a GPU and has none.
function(add_example name source standard)
  add_executable(${name} ${source})
  target_compile_features(${name} PRIVATE ${standard})
  target_link_libraries(${name} PRIVATE Tallybench::tallybench)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_example(count_words count_words.c c_std_99)
add_example(price_table price_table.c c_std_99)
add_example(value_portfolios value_portfolios.cpp cxx_std_20)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_example(own_kernel own_kernel.cu cuda_std_17)
endif()
