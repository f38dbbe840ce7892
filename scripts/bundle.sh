#!/usr/bin/env bash
# Packs a built program with all it needs on a node with no network. Usage: bundle.sh BUILD DIST [--mpi]
set -euo pipefail
root=$(dirname "$0")/..
build=$1
dist=$2
mpi=${3:-}
limit_mib=50

fail() {
  echo "error: $*" >&2
  exit 1
}

# Prints "NAME PATH" for each shared library that a program loads.
libraries_of() { ldd "$1" | sed -n 's/^\s*\(\S*\) => \(.*\)/\1 \2/p' | sed 's/ (0x[0-9a-f]*)$//'; }

in_system_folder() { [[ $1 =~ ^(/usr)?/lib(64)?/ ]]; }

# A node has glibc, its GPU driver and the system's C++ library, but not a newer one from conda or a module.
on_every_node() {
  case ${1%%.so*} in
    libc | libm | libmvec | libdl | librt | libpthread | libutil | libresolv | *ld-linux*) ;;
    libcuda | libnvidia-*) ;;
    libstdc++ | libgcc_s) in_system_folder "$2" ;;
    *) return 1 ;;
  esac
}

copy_licence_of() {
  local package
  package=$(dpkg-query --search "*/$(basename "$(realpath "$1")")" 2>/dev/null | sed 's/:.*//;q') || return 0
  if [[ -f /usr/share/doc/$package/copyright ]]; then
    cp "/usr/share/doc/$package/copyright" "$dist/licences/$package.txt"
  fi
}

[[ -x $build/tally ]] || fail "$build/tally is not built; run 'make build'"
[[ -z $mpi || -x $build/tally-mpi ]] || fail "$build/tally-mpi is not built; install MPI and run 'make build'"

# Whatever else lies in the folder, such as results, stays.
parts=("$dist"/{tally,tally-mpi,share,lib,licences})
rm -rf "${parts[@]}"
trap 'rm -rf "${parts[@]}"' EXIT
mkdir -p "$dist/lib" "$dist/licences"
cp "$build/tally" "$dist/"
"${STRIP:-strip}" "$dist/tally" 2>/dev/null || true # Kernels keep their names and lines, for profilers.
# A problem with no Python variants has a link to nothing, which is left out.
find "$build/share" -path "*/python/*" -xtype l -delete
cp -RL "$build/share" "$dist/" || fail "$build/share is incomplete; run 'make datasets build'"
find "$dist/share" -name __pycache__ -prune -exec rm -r {} +
[[ ! -d $root/scripts/slurm ]] || cp -R "$root/scripts/slurm" "$dist/share/"
cp "$root/LICENSE" "$dist/licences/tallybench.txt"
"${PYTHON:-python3}" "$root/datasets/fetch.py" --credits >"$dist/licences/data.txt"
for gpl in /usr/share/common-licenses/GPL-{2,3}; do # The GPL asks that its text go with the data.
  [[ ! -f $gpl ]] || cp "$gpl" "$dist/licences/${gpl##*/}.txt"
done

while read -r name path; do
  on_every_node "$name" "$path" && continue
  [[ -f $path ]] || fail "$build/tally needs $name, which is not found"
  cp -L "$path" "$dist/lib/$name"
  # Debugging information makes conda's libstdc++ nearly half of the limit.
  "${STRIP:-strip}" --strip-debug "$dist/lib/$name" 2>/dev/null || true
  copy_licence_of "$path"
done < <(libraries_of "$build/tally")

# The system's copy of a library would let a bundle start here that starts nowhere else.
unset LD_LIBRARY_PATH
while read -r name path; do
  if ! on_every_node "$name" "$path" && in_system_folder "$path"; then
    fail "$dist/tally loads $path, not its own copy; link with --disable-new-dtags and the run path \$ORIGIN/lib"
  fi
done < <(libraries_of "$dist/tally")
(cd "$dist" && ./tally list >/dev/null) || fail "$dist/tally does not start"

bytes=$(du --bytes --total --summarize "$dist"/{tally,share,lib,licences} | tail -n 1 | cut -f 1)
size=$(numfmt --to=iec-i --suffix=B "$bytes")
((bytes < limit_mib << 20)) || fail "the bundle takes $size, and the limit is $limit_mib MiB"

# It needs tally's libraries, and otherwise only MPI's, which must be the node's own.
if [[ -n $mpi ]]; then
  cp "$build/tally-mpi" "$dist/"
  size+=", and tally-mpi"
fi

trap - EXIT
echo "Bundled $dist/ ($size). Copy the folder to a node and run: ./tally bench --matrix full --out DIR"
