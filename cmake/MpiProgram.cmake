# The program `tally-mpi`, where MPI is installed.

set(TALLY_MPI AUTO CACHE STRING "Build tally-mpi: AUTO, ON or OFF")
set_property(CACHE TALLY_MPI PROPERTY STRINGS AUTO ON OFF)

if(NOT TALLY_MPI)
  return()
endif()

# As a C library, so that the program does not load the C++ bindings.
enable_language(C)
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_FOUND)
  if(NOT TALLY_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "TALLY_MPI is ON, but no MPI was found. Install one (libopenmpi-dev), or put mpicc on PATH.")
  endif()
  message(STATUS "No MPI was found, so tally-mpi is not built")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS harness/mpi/*.cpp)
tally_add_executable(tally-mpi ${mpi_sources})
target_link_libraries(tally-mpi PRIVATE tally_cli MPI::MPI_C)
target_compile_definitions(tally-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
