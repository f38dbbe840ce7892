#!/usr/bin/env bash
# Makes a folder STEM-<time> that no other run has, and prints its name. Usage: new-folder.sh STEM
set -euo pipefail
stem=$1-$(date +%Y%m%d-%H%M%S)
mkdir -p -- "$(dirname -- "$stem")"

# mkdir is atomic: two runs that checked first could both find the name free.
folder=$stem
for ((again = 2; ; ++again)); do
  cause=$(mkdir -- "$folder" 2>&1) && break
  [[ -e $folder ]] || { echo "error: $cause" >&2 && exit 2; }
  folder=$stem-$again
done
echo "$folder"
