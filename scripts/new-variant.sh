#!/usr/bin/env bash
# Writes variants/PROBLEM/NAME.cpp or .cu under the working folder, from the problem's template.
# It is installed as tally-new-variant.
set -euo pipefail
shopt -s nullglob

fail() {
  echo "error: $*" >&2
  exit 2
}

usage="usage: ${0##*/} PROBLEM NAME cpu|cuda, or in a checkout: make new-variant PROBLEM=p NAME=n BACKEND=cpu|cuda"
if [[ ${1:-} == --help || ${1:-} == -h ]]; then
  echo "$usage"
  exit 0
fi
[[ $# == 3 && -n $1 && -n $2 && -n $3 ]] || fail "$usage"
problem=$1 name=$2 backend=$3

top=$(dirname "$(realpath "$0")")/..
shipped=$top/share/tallybench/variants
[[ -d $shipped ]] || shipped=$top/variants

case $backend in
  cpu) extension=cpp ;;
  cuda) extension=cu ;;
  *) fail "unknown back end '$backend'; it is cpu or cuda" ;;
esac

known=$(for folder in "$shipped"/*/ variants/*/contract.hpp; do basename "${folder%contract.hpp}"; done | sort -u)
grep -qxF -- "$problem" <<<"$known" || fail "unknown problem '$problem'; known: ${known//$'\n'/, }"

(LC_ALL=C && [[ $name =~ ^[a-z][a-z0-9_]{0,39}$ ]]) ||
  fail "'$name' cannot be a name: use up to 40 lower-case letters, digits and underscores, a letter first"
[[ $name != champion && $name != peer ]] || fail "'$name' cannot be a name: --variant takes it for a role"

# One name serves both back ends, so either extension takes it.
for taken in variants/"$problem/$name".{cpp,cu}; do
  [[ ! -e $taken && ! -L $taken ]] || fail "$taken exists; choose another name"
done
for taken in "$shipped/$problem/$name".{cpp,cu}; do
  [[ ! -e $taken ]] || fail "Tallybench ships $problem/${taken##*/}; choose another name"
done

wanted=$problem/templates/$backend.$extension
template=variants/$wanted
[[ -f $template ]] || template=$shipped/$wanted
[[ -f $template ]] || fail "$problem has no template for $backend: that would be variants/$wanted"

file=variants/$problem/$name.$extension
mkdir -p "variants/$problem"
cat "$template" >"$file"
cat <<NEXT
Wrote $file. Build, and then:
  build/tally verify --problem $problem --variant $name
  build/tally bench --problem $problem --variant $name --variant champion
NEXT
