#!/usr/bin/env bash
# Builds the fuzzers and runs each: for SECONDS, or else for a fixed number of runs from a fixed seed.
# Usage: fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/apt.sh
source "$root/scripts/apt.sh"

build=${FUZZ_BUILD:-$root/build-fuzz}
seconds=${1:-}
targets=("${@:2}")
((${#targets[@]} > 0)) || mapfile -t targets < <(basename -s .cpp "$root"/fuzz/targets/*.cpp)
if [[ ! $seconds =~ ^([1-9][0-9]*)?$ ]]; then
  echo "usage: fuzz.sh [SECONDS [TARGET...]]" >&2
  exit 2
fi

# The compiler is of the same version as the lint tools, whose set-up chooses it and brings omp.h.
"$root/scripts/setup-lint.sh"
version=$("$root/scripts/find-llvm.sh" clang-tidy | cut -d ' ' -f 1)
compiler=clang++-$version
if ! have "$compiler" || ! compgen -G "$("$compiler" -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null; then
  apt_install "clang-$version" "libclang-rt-$version-dev"
fi
cmake -S "$root/fuzz" -B "$build" -DCMAKE_CXX_COMPILER="$compiler" --log-level=WARNING >/dev/null
cmake --build "$build" --parallel "${JOBS:-$(nproc)}"

# Most targets write a file for each input, and a finding leaves its files behind.
scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$build/findings"
# LLVM's own symbolizer comes only with all of LLVM.
symbolizer=$(command -v "llvm-symbolizer-$version" || command -v addr2line)
export ASAN_SYMBOLIZER_PATH=$symbolizer UBSAN_OPTIONS=print_stacktrace=1

# fuzz LABEL FLAG...: one run of $target, in one line unless it finds something. One thread makes it repeatable.
fuzz() {
  local log=$build/$target.log limits=()
  # A valid archive may ask for a window of 2 GiB (zstd) or 4 GiB (xz).
  if [[ $target == compression ]]; then limits=(-malloc_limit_mb=4200); fi
  if OMP_THREAD_LIMIT=1 TMPDIR=$scratch TALLY_FUZZ_TARGET=$target "$build/tally_fuzz" -close_fd_mask=2 -max_len=2048 \
    -print_funcs=0 -timeout=120 -dict="$root/fuzz/words.dict" -artifact_prefix="$build/findings/$target-" "${@:2}" \
    "${limits[@]}" "$root/fuzz/seeds/$target" >"$log" 2>&1; then
    printf '%-28s %s\n' "$1" "$(tail -n 1 "$log")"
  else
    echo "$1: FAILED"
    grep -Ev '^#[0-9]+\s|^Dictionary|^INFO' "$log" | tail -n 80
    return 1
  fi
}

status=0
for target in "${targets[@]}"; do
  if [[ -z $seconds ]]; then
    fuzz "$target" -seed=1 -runs=10000 "$(mktemp -d -p "$scratch")" || status=1
  else
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    fuzz "$target" -max_total_time="$seconds" "$corpus" || status=1
    TALLY_FUZZ_STRETCH=1 fuzz "$target, stretched" -max_total_time=$((seconds / 4 + 1)) \
      "$(mktemp -d -p "$scratch")" || status=1
  fi
done
exit "$status"
