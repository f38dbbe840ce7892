#!/usr/bin/env bash
# Builds the paper from a results folder into OUT/tallybench.pdf. Usage: paper.sh RESULTS OUT [OTHER...]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
results=$1 out=$2
read -ra report <<<"${TALLY_REPORT:-}"
((${#report[@]} > 0)) || report=("$root/.venv/bin/tally-report")

"${report[@]}" paper "$results" "${@:3}" --out "$out/generated" --overwrite --sources "$root/variants"
rm -f -- "$out"/tallybench.{aux,out,pdf} # An older paper would pass for this one.
cp -- "$root"/paper/*.tex "$out/"

typeset() {
  if ! (cd "$out" && pdflatex -interaction=nonstopmode -halt-on-error -no-shell-escape tallybench >/dev/null); then
    grep -A4 '^!' "$out/tallybench.log" >&2 || true
    echo "error: LaTeX failed; see $out/tallybench.log" >&2
    exit 1
  fi
}

# References and the long table's widths settle over several passes.
for _ in 1 2 3 4; do
  typeset
  grep -qE 'Rerun (to|LaTeX)' "$out/tallybench.log" || break
done
if grep -E '(Reference|Citation) .* undefined' "$out/tallybench.log" >&2; then
  echo "error: the paper refers to something that it lacks" >&2
  exit 1
fi
echo "$out/tallybench.pdf"
