#!/usr/bin/env bash
# Prints the source_hash of a problem: one SHA-256 over all that its variants compile.
# Usage: source-hash.sh PROBLEM VARIANTS_DIR...
#
# That is the sources in the problem's folder and in its detail/, every file that they include with quotes at any
# depth, and the .cpp file beside each such header. Includes are also looked up in the parent of each VARIANTS_DIR.
set -euo pipefail
shopt -s nullglob
problem=$1
folders=("${@:2}")

declare -A seen=()
files=()
add() {
  if [[ -f $1 && ! -v seen[$1] ]]; then
    seen[$1]=1
    files+=("$1")
  fi
}

for folder in "${folders[@]}"; do
  for source in "$folder/$problem"/{,detail/}*.{cpp,cu}; do add "$source"; done
done
for ((i = 0; i < ${#files[@]}; ++i)); do
  while read -r name; do
    for root in "${files[i]%/*}" "${folders[@]/%//..}"; do
      add "$root/$name"
      if [[ $name == *.hpp ]]; then add "$root/${name%.hpp}.cpp"; fi
    done
  done < <(sed -n 's/^\s*#\s*include\s*"\([^"]*\)".*/\1/p' "${files[i]}")
done

# Names without their folders, so that an installation gives the same hash as a checkout.
sha256sum --zero -- "${files[@]}" </dev/null | sed -z 's|  .*/|  |' | LC_ALL=C sort -zu | sha256sum | cut -d ' ' -f 1
