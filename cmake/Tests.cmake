# All tests. In any `tests` folder, *_test.cpp is GoogleTest and test_*.py is pytest; other C++ and
# CUDA files there are problems and variants that only tests link.

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB test_folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} */tests variants/*/tests)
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
add_executable(tally_with_fixtures)
target_link_libraries(tally_with_fixtures PRIVATE tally_cli ${all_variants})

add_executable(tally_unit_tests ${unit_sources})
target_link_libraries(tally_unit_tests PRIVATE ${all_variants} GTest::gtest_main GTest::gmock)
gtest_discover_tests(tally_unit_tests DISCOVERY_MODE PRE_TEST)

set(TALLY_PYTHON ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH "A Python with the analysis package and pytest")
function(tally_add_pytest name)
  add_test(NAME ${name} COMMAND ${TALLY_PYTHON} -m pytest -q ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(
    ${name} PROPERTIES RUN_SERIAL ON ENVIRONMENT
                       "TALLY=$<TARGET_FILE:tally>;TALLY_WITH_FIXTURES=$<TARGET_FILE:tally_with_fixtures>")
endfunction()

foreach(folder IN LISTS test_folders)
  file(GLOB found CONFIGURE_DEPENDS ${folder}/test_*.py)
  if(found)
    tally_add_pytest(${folder} ${folder} -m "not gpu")
  endif()
endforeach()
# Apart from the rest, so that CTest says "skipped" where there is no device.
tally_add_pytest(gpu -m gpu)
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped, [0-9]+ deselected in")
