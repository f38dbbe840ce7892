#!/usr/bin/env bash
# Installs the distribution packages that are missing. Usage: setup-packages.sh GROUP...
# Each group has a function check_GROUP below.
# It tries the tools and headers themselves, so one from conda or a module counts as present.
set -euo pipefail
# shellcheck source=scripts/apt.sh
source "$(dirname "$0")/apt.sh"

# Each library's package and a header that shows it is there.
libraries=(
  libhwy-dev:hwy/highway.h
  libbenchmark-dev:benchmark/benchmark.h
  nlohmann-json3-dev:nlohmann/json.hpp
  libcli11-dev:CLI/CLI.hpp
  libfmt-dev:fmt/format.h
  libgtest-dev:gtest/gtest.h
  libgmock-dev:gmock/gmock.h
  libxxhash-dev:xxhash.h
  libabsl-dev:absl/container/flat_hash_map.h
  zlib1g-dev:zlib.h
  libbz2-dev:bzlib.h
  liblzma-dev:lzma.h
  libzstd-dev:zstd.h
  libutf8proc-dev:utf8proc.h
)

# Asks the compiler, which knows of CPATH and of its own folders.
has_header() {
  local compiler
  read -ra compiler <<<"${CXX:-c++} ${CXXFLAGS:-}"
  "${compiler[@]}" -std=c++20 -x c++ -E - &>/dev/null <<<"#if !__has_include(<$1>)"$'\n#error\n#endif'
}

# A prefix's headers count even while there is no compiler to ask.
has_library() {
  local prefixes prefix
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  [[ -n ${CXX:-} ]] || have c++ || prefixes+=(/usr /usr/local)
  for prefix in "${prefixes[@]}"; do [[ ! -f $prefix/include/$1 ]] || return 0; done
  has_header "$1"
}

has_cmake() {
  [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 3025))
}

want_optional() { was_skipped "$1" || optional+=("$1"); }

# Both give hs/hs.h and libhs. On an old x86 CPU, Vectorscan's package depends on one that refuses to install,
# which leaves apt broken; Hyperscan's only asks a question, and not in a non-interactive install.
check_hyperscan() {
  has_library hs/hs.h || case $(uname -m) in
    x86_64) want_optional libhyperscan-dev ;;
    aarch64) want_optional libvectorscan-dev ;;
  esac
}

check_python() {
  "${PYTHON:-python3}" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
    required+=(python3-venv)
}

# For Python variants. Only the system's own Python can get it from a package.
has_libpython() {
  "${PYTHON:-python3}" -c 'import os, sys, sysconfig
library = "{}/libpython{}.so.1.0".format(*sysconfig.get_config_vars("LIBDIR", "LDVERSION"))
sys.exit(sys.base_prefix == "/usr" and not os.path.exists(library))' 2>/dev/null
}

check_build() {
  local library
  has_header span && has_header omp.h || required+=(g++)
  has_cmake || required+=(cmake)
  have ninja || want_optional ninja-build
  have ccache || want_optional ccache
  for library in "${libraries[@]}"; do
    has_library "${library#*:}" || required+=("${library%%:*}")
  done
  check_hyperscan
  has_library uthash.h || want_optional uthash-dev
  has_libpython || want_optional python3-dev
}

check_test() {
  [[ -f /usr/share/benchmark/compare.py ]] || want_optional libbenchmark-tools
  have mpicc || want_optional libopenmpi-dev
  have mpirun || want_optional openmpi-bin
  have rg || want_optional ripgrep
  have git || want_optional git
}

# For .deb files only.
check_package() {
  have dpkg || return 0
  have dpkg-shlibdeps || want_optional dpkg-dev
  have file || want_optional file
}

# For the paper.
missing_tex() {
  if ! have pdflatex || ! kpsewhich booktabs.sty caption.sty microtype.sty &>/dev/null; then
    echo texlive-latex-recommended
  fi
  kpsewhich lmodern.sty &>/dev/null || echo lmodern
}

check_tex() { mapfile -t -O "${#required[@]}" required < <(missing_tex); }

# For the tests that typeset the paper and read it.
check_readers() {
  local package
  for package in $(missing_tex); do want_optional "$package"; done
  have pdftotext || want_optional poppler-utils
}

find_missing() {
  local group
  required=() optional=()
  for group in "$@"; do "check_$group"; done
}

install_required() {
  if apt_install "${required[@]}"; then
    hash -r
    find_missing "$@"
    ((${#required[@]} > 0)) || return 0
    echo "error: installed, but too old or hidden by PATH, CXX or PYTHON: ${required[*]}" >&2
    [[ $* == tex ]] || echo "Tallybench needs a C++20 compiler with OpenMP, CMake 3.25 and Python 3.11." >&2
  elif ((${#optional[@]} > 0)); then
    echo "Also missing, but optional: ${optional[*]}" >&2
  fi
  [[ $* != tex ]] || exit 1
  echo "conda supplies everything without root: conda env create -f environment.yml && conda activate tallybench" >&2
  exit 1
}

install_optional() {
  local package
  # apt installs all or nothing, so after a failure each gets a try of its own.
  if ! apt_install "${optional[@]}" && ((${#optional[@]} > 1)) && apt_refresh; then
    for package in "${optional[@]}"; do apt_install "$package" || true; done
  fi
  hash -r
  find_missing "$@" # An installed header still counts as missing if this compiler does not see it.
  ((${#optional[@]} == 0)) || go_on_without "${optional[@]}"
}

find_missing "$@"
((${#required[@]} == 0)) || install_required "$@"
((${#optional[@]} == 0)) || install_optional "$@"
