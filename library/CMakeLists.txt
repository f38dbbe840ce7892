# libtallybench: a C interface around the very object files that `tally` times. Those get their memory and
# register themselves through harness/api, which this folder defines again without the harness.

include(GNUInstallDirs)

# The champions of the problems that the C header has a function for.
file(READ include/tallybench/tallybench.h interface)
file(GLOB candidates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/variants/*/*.cpp ${PROJECT_SOURCE_DIR}/variants/*/*.cu)
set(champions "")
foreach(source IN LISTS candidates)
  file(STRINGS ${source} claims REGEX "\\.role = Role::champion")
  string(REGEX MATCH "([^/]+)/[^/]+$" _ ${source})
  if(claims AND interface MATCHES " tallybench_${CMAKE_MATCH_1}\\(")
    list(APPEND champions ${source})
  endif()
endforeach()
# A title cannot pass to another file without a change to its holder.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${champions})

# What they call. The linker names anything that is missing here.
set(support harness/api/shares.cpp variants/find_first/detail/grams.cpp variants/find_first/detail/periods.cpp
            variants/find_first/detail/probes.cpp variants/portfolio_value/detail/batched_lookup.cpp
            variants/portfolio_value/detail/perfect_table.cpp variants/portfolio_value/detail/slice.cpp)
list(TRANSFORM support PREPEND ${PROJECT_SOURCE_DIR}/)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
if(CMAKE_CUDA_COMPILER_LOADED)
  list(FILTER sources EXCLUDE REGEX "/device_absent\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
  list(FILTER champions EXCLUDE REGEX "\\.cu$")
endif()

add_library(tally_champions OBJECT ${champions} ${support})
target_link_libraries(tally_champions PRIVATE tally_settings)

add_library(tallybench SHARED ${sources} $<TARGET_OBJECTS:tally_champions>)
add_library(Tallybench::tallybench ALIAS tallybench)
target_link_libraries(tallybench PRIVATE tally_settings)
target_include_directories(tallybench INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Exporting the C functions alone keeps our CUDA runtime, and our harness/api, apart from a caller's own.
target_link_options(tallybench PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:--no-undefined)
set_target_properties(
  tallybench
  PROPERTIES VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} # lookup.cuh compiles the hash into callers
             LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
             # A run path that installing had to rewrite would end in an empty entry: the working folder.
             BUILD_WITH_INSTALL_RPATH ON
             INSTALL_RPATH "$ORIGIN"
             INSTALL_RPATH_USE_LINK_PATH ON)
# Hidden symbols cannot be replaced at load time, so position-independent code inlines as a program's does.
set_target_properties(
  tally_champions tallybench
  PROPERTIES POSITION_INDEPENDENT_CODE ON
             CXX_VISIBILITY_PRESET hidden
             CUDA_VISIBILITY_PRESET hidden
             # Highway includes each source in itself, and variants share private names.
             UNITY_BUILD OFF)

install(TARGETS tallybench EXPORT TallybenchLibrary LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT library)
install(DIRECTORY include/tallybench DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT library)
