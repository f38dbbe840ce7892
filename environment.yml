# The tools and libraries from conda-forge, for a machine without root or apt. See docs/setup.md.
name: tallybench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=12  # The newest GCC that every CUDA 12 and 13 accepts. On Arm: gxx_linux-aarch64.
  - cmake>=3.25
  - ninja
  - ccache
  - make
  - python>=3.11
  - libhwy
  - benchmark
  - nlohmann_json
  - cli11
  - fmt
  - gtest
  - gmock
  - xxhash
  - libabseil
  - zlib
  - bzip2
  - liblzma-devel
  - zstd
  - libutf8proc
  # Optional: for tally-mpi, and for tests.
  - openmpi
  - ripgrep
