# All tests. In any `tests` folder, *_test.cpp is GoogleTest and test_*.py is pytest; other C++ and
# CUDA files there are problems and variants that only tests link, except under library/, examples/
# and fuzz/, where they are programs of their own.

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB test_folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} */tests variants/*/tests)
list(FILTER test_folders EXCLUDE REGEX "^(library|examples|fuzz)/")
foreach(folder IN LISTS test_folders)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  list(APPEND fixture_sources ${found})
endforeach()
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  list(FILTER fixture_sources EXCLUDE REGEX "\\.cu$")
endif()
set(unit_sources ${fixture_sources})
list(FILTER unit_sources INCLUDE REGEX "_test\\.cpp$")
list(FILTER fixture_sources EXCLUDE REGEX "_test\\.cpp$")
set_source_files_properties(${unit_sources} PROPERTIES COMPILE_OPTIONS -Og)

add_library(tally_fixtures STATIC ${fixture_sources})
target_link_libraries(tally_fixtures PUBLIC tally_harness)
set(all_variants "$<LINK_LIBRARY:WHOLE_ARCHIVE,tally_variants,tally_fixtures>")

# The program again, with the faulty variants in it.
add_executable(tally_with_fixtures ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(tally_with_fixtures PRIVATE tally_main ${all_variants})
tally_set_run_path(tally_with_fixtures)

# These run every variant that they are linked with, so they do without the faulty ones.
set(property_source ${PROJECT_SOURCE_DIR}/harness/tests/properties_test.cpp)
list(REMOVE_ITEM unit_sources ${property_source})
add_executable(tally_property_tests ${property_source})
target_link_libraries(tally_property_tests PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,tally_variants>" GTest::gtest_main)
tally_set_run_path(tally_property_tests)
gtest_discover_tests(tally_property_tests DISCOVERY_MODE PRE_TEST)

add_executable(tally_unit_tests ${unit_sources})
target_link_libraries(tally_unit_tests PRIVATE ${all_variants} GTest::gtest_main GTest::gmock)
tally_precompile(tally_unit_tests gmock/gmock.h)
tally_set_run_path(tally_unit_tests)
gtest_discover_tests(tally_unit_tests DISCOVERY_MODE PRE_TEST)

# A program apart, so that the shared library is loaded by its own tests only.
file(GLOB library_test_sources CONFIGURE_DEPENDS library/tests/*_test.cpp)
set_source_files_properties(${library_test_sources} PROPERTIES COMPILE_OPTIONS -Og)
if(CMAKE_CUDA_COMPILER_LOADED)
  file(GLOB found CONFIGURE_DEPENDS library/tests/*.cu)
  list(APPEND library_test_sources ${found})
endif()
add_executable(tally_library_tests ${library_test_sources})
target_link_libraries(tally_library_tests PRIVATE tallybench "$<LINK_LIBRARY:WHOLE_ARCHIVE,tally_variants>"
                                                  GTest::gtest_main GTest::gmock)
# It finds the library in the build folder, or in a bundle's `lib`.
set_target_properties(tally_library_tests PROPERTIES BUILD_RPATH "$ORIGIN/lib" BUILD_RPATH_USE_ORIGIN ON)
target_link_options(tally_library_tests PRIVATE LINKER:--disable-new-dtags)
gtest_discover_tests(tally_library_tests DISCOVERY_MODE PRE_TEST)

set(programs TALLY=$<TARGET_FILE:tally> TALLY_WITH_FIXTURES=$<TARGET_FILE:tally_with_fixtures>)
if(TARGET tally-mpi)
  list(APPEND programs TALLY_MPI=$<TARGET_FILE:tally-mpi>)
endif()
set(TALLY_PYTHON ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH "A Python with the analysis package and pytest")
function(tally_add_pytest name)
  add_test(NAME ${name} COMMAND ${TALLY_PYTHON} -m pytest -q ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # All of pytest is one test, which on a slow machine under sanitizers nears CTest's own 25 minutes.
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON TIMEOUT 3600 ENVIRONMENT "${programs}")
endfunction()

# A file's tests share costly fixtures, so each file goes to one worker.
tally_add_pytest(pytest -m "not gpu" --numprocesses auto --maxprocesses 8 --dist loadfile)
# Apart from the rest, so that CTest says "skipped" where there is no device.
tally_add_pytest(gpu -m gpu)
# Exit code 5 says that a selection with -k holds no such test.
set_tests_properties(gpu PROPERTIES SKIP_RETURN_CODE 5 SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped, [0-9]+ deselected in")
