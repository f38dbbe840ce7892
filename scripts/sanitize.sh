#!/usr/bin/env bash
# Builds the CPU code with AddressSanitizer and UBSan, and runs its tests. Usage: sanitize.sh [JOBS [--build-only]]
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=${1:-$(nproc)}
build='build-sanitize'

# -Og builds in 60% of the time of -O1.
flags='-Og -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
# Long functions call their checks, which compiles a fifth faster. Short ones, the hot loops, keep them inline.
flags+=' --param=asan-instrumentation-with-call-threshold=30 -D_GLIBCXX_ASSERTIONS'
# At a fixed address the sanitizers' tables need no relocation, which is a quarter of a short run.
scripts/configure.sh "$build" -DTALLY_CUDA=OFF -DTALLY_MPI=OFF -DCMAKE_CXX_FLAGS_RELEASE="$flags" \
  -DCMAKE_EXE_LINKER_FLAGS_RELEASE=-no-pie
cmake --build "$build" --parallel "$jobs"
[[ ${2:-} != --build-only ]] || exit 0

# A finding must not pass for an exit code of the program's own. Faults and failed allocations are left to
# the harness, whose tests plant them.
export ASAN_OPTIONS=exitcode=99:handle_segv=0:handle_sigbus=0:allocator_may_return_null=1
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:-} --sanitized"
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$jobs" \
  --exclude-regex "gpu${TALLY_OTHER_PROBLEMS:+|$TALLY_OTHER_PROBLEMS}"
