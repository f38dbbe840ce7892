#!/usr/bin/env bash
# Deletes what the build, the bundle, `make figures` and `make paper` wrote, and never results. Usage: clean.sh BUILD
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1

if [[ -e $build ]]; then
  if [[ ! -f $build/CMakeCache.txt || -e $build/CMakeLists.txt ]]; then
    echo "error: $build is not a separate CMake build folder, so nothing was deleted" >&2
    exit 2
  fi
  rm -rf -- "$build"
fi
rm -rf dist/{tally,tally-mpi,share,lib,licences} build-fuzz build-python build-sanitize figures paper/build
rm -rf .mypy_cache .pytest_cache .ruff_cache
[[ ! -d dist ]] || rmdir --ignore-fail-on-non-empty dist
