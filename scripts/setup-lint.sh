#!/usr/bin/env bash
# Installs the lint tools that are missing: shellcheck, and LLVM 22's or else the distribution's newest.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/apt.sh
source "$here/apt.sh"

preferred=22
oldest=18 # Earlier versions of clang-tidy cannot parse C++20 with CUB.

installed_version() { "$here/find-llvm.sh" "$1" | cut -d ' ' -f 1 || echo 0; }

# The version to have, going by the package lists as they stand.
wanted_version() {
  local offered
  offered=$(apt-cache pkgnames clang-tidy- 2>/dev/null | sed -n 's/^clang-tidy-\([0-9]*\)$/\1/p') || true
  grep -x "$preferred" <<<"$offered" || printf '%s\n' "$offered" "$oldest" | sort -n | tail -n 1
}

# LLVM's OpenMP packages conflict with each other, so the header of any version has to do.
has_omp_header() {
  compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp.h' >/dev/null ||
    compgen -G "${CONDA_PREFIX:-/usr/local}/lib/clang/*/include/omp.h" >/dev/null
}

find_missing() {
  missing=()
  (($(installed_version clang-format) >= $1)) || missing+=("clang-format-$1")
  (($(installed_version clang-tidy) >= $1)) || missing+=("clang-tidy-$1")
  has_omp_header || missing+=("libomp-$1-dev")
  have shellcheck || missing+=(shellcheck)
}

# Cheapest test first; the package lists are refreshed only when something has to be installed.
find_missing "$preferred"
((${#missing[@]} == 0)) || find_missing "$(wanted_version)"
((${#missing[@]} > 0)) || exit 0
apt_refresh || true
find_missing "$(wanted_version)"
((${#missing[@]} == 0)) || apt_install "${missing[@]}"
