#!/usr/bin/env bash
# Writes variants/PROBLEM/NAME.cpp, NAME.cu or python/NAME.py under the working folder, from the problem's template.
# It is installed as tally-new-variant.
set -euo pipefail
shopt -s nullglob

fail() {
  echo "error: $*" >&2
  exit 2
}

usage="usage: ${0##*/} PROBLEM NAME cpu|cuda|numpy|triton, or in a checkout: make new-variant PROBLEM=p NAME=n BACKEND=b"
if [[ ${1:-} == --help || ${1:-} == -h ]]; then
  echo "$usage"
  exit 0
fi
[[ $# == 3 && -n $1 && -n $2 && -n $3 ]] || fail "$usage"
problem=$1 name=$2 backend=$3

top=$(dirname "$(realpath "$0")")/..
shipped=$top/share/tallybench/variants
[[ -d $shipped ]] || shipped=$top/variants

# A template named numpy.py or triton.py would hide its library.
case $backend in
  cpu) source=cpu.cpp file=$name.cpp ;;
  cuda) source=cuda.cu file=$name.cu ;;
  numpy | triton) source=with_$backend.py file=python/$name.py ;;
  *) fail "unknown back end '$backend'; it is cpu, cuda, numpy or triton" ;;
esac

known=$(for folder in "$shipped"/*/ variants/*/contract.hpp; do basename "${folder%contract.hpp}"; done | sort -u)
grep -qxF -- "$problem" <<<"$known" || fail "unknown problem '$problem'; known: ${known//$'\n'/, }"

(LC_ALL=C && [[ $name =~ ^[a-z][a-z0-9_]{0,39}$ ]]) ||
  fail "'$name' cannot be a name: use up to 40 lower-case letters, digits and underscores, a letter first"
[[ ! $name =~ ^(champion|peer|python)$ ]] || fail "'$name' cannot be a name: --variant takes it for a group"

# A problem's variants share their names, whatever their language.
for taken in variants/"$problem"/{"$name".{cpp,cu},python/"$name".py}; do
  [[ ! -e $taken && ! -L $taken ]] || fail "$taken exists; choose another name"
done
for taken in "$shipped/$problem/$name".{cpp,cu} "$shipped"{,/../python/variants}/"$problem/python/$name".py; do
  [[ ! -e $taken ]] || fail "Tallybench ships $problem/${taken##*/}; choose another name"
done

wanted=$problem/templates/$source
template=variants/$wanted
[[ -f $template ]] || template=$shipped/$wanted
[[ -f $template ]] || fail "$problem has no template for $backend: that would be variants/$wanted"

file=variants/$problem/$file
mkdir -p "${file%/*}"
cat "$template" >"$file"

next="Build, and then" program=build/tally choice="--problem $problem --variant $name"
if [[ $file == *.py ]]; then
  next="It needs no build"
  # Only a checkout's program finds the file by itself.
  [[ . -ef $top ]] || program=tally choice="--load $file $choice"
fi
cat <<NEXT
Wrote $file. $next:
  $program verify $choice
  $program bench $choice --variant champion
NEXT
