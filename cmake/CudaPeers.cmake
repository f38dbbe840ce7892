# The optional header libraries of two CUDA peers, which are skipped without them. docs/setup.md says where to get each.

set(TALLY_CCCL_DIR "" CACHE PATH "CCCL 3.3 or later, for the peers cub_find and cuco_static_map only")
set(TALLY_CUCO_DIR "" CACHE PATH "cuCollections, for the peer cuco_static_map")

# Sets `result` to the folder that holds `header`: the one that `setting` names, or one of the subfolders that follow.
function(tally_find_peer_headers result setting header)
  find_path(tally_peer_headers ${header} PATHS "${${setting}}" PATH_SUFFIXES ${ARGN}
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT tally_peer_headers)
    list(JOIN ARGN " or " subfolders)
    message(FATAL_ERROR "${setting} is ${${setting}}, but ${header} is neither there nor under its ${subfolders}.")
  endif()
  set(${result} ${tally_peer_headers} PARENT_SCOPE)
endfunction()

set(cuco_peer variants/portfolio_value/cuco_static_map.cu)

# Every other file keeps the toolkit's CCCL. The two link together, since CUB and Thrust put their version in their
# namespaces, and libcu++ that of its ABI. It must be -I, to come before the copy that nvcc adds.
if(CMAKE_CUDA_COMPILER_LOADED AND TALLY_CCCL_DIR)
  tally_find_peer_headers(cccl_headers TALLY_CCCL_DIR cub/device/device_find.cuh nvidia/cu13/include/cccl include)
  set_property(SOURCE variants/find_first/cub_find.cu ${cuco_peer} PROPERTY INCLUDE_DIRECTORIES ${cccl_headers})
endif()

if(CMAKE_CUDA_COMPILER_LOADED AND TALLY_CUCO_DIR)
  tally_find_peer_headers(cuco_headers TALLY_CUCO_DIR cuco/static_map.cuh include)
  set_property(SOURCE ${cuco_peer} PROPERTY COMPILE_OPTIONS --extended-lambda -isystem=${cuco_headers})
  # It may use what a newer CCCL deprecates, and nvcc repeats those names outside any system header.
  set_property(SOURCE ${cuco_peer} PROPERTY COMPILE_DEFINITIONS TALLY_HAS_CUCO CCCL_IGNORE_DEPRECATED_API)
endif()
