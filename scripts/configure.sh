#!/usr/bin/env bash
# Configures a build folder, with Ninja if the folder is new. Usage: configure.sh BUILD [CMAKE_FLAG...]
set -euo pipefail
build=$1
shift

if ! command -v cmake >/dev/null; then
  echo "error: cmake is not installed. 'make packages' installs what the build needs." >&2
  exit 1
fi

# CMake reads this variable for a new folder only, and -G overrides it.
if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
cmake -S "$(dirname "$0")/.." -B "$build" "$@"

if ! grep -Eq '^(CMAKE_CUDA_COMPILER:[A-Z]*=/|TALLY_CUDA:[A-Z]*=OFF)' "$build/CMakeCache.txt"; then
  cat >&2 <<'NOTE'
note: CMake found no usable nvcc, so only the CPU variants are built. For the others, install CUDA 12 or 13
      (https://developer.nvidia.com/cuda-downloads, or see docs/setup.md), put its bin folder on PATH
      (usually /usr/local/cuda/bin), and run 'make clean'.
NOTE
fi
