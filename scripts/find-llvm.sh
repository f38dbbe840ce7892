#!/usr/bin/env bash
# Prints "MAJOR PATH" for an installed LLVM tool: version 22, which CI uses, or else the newest.
# Usage: find-llvm.sh clang-tidy|clang-format
set -euo pipefail

if path=$(command -v "$1-22"); then
  echo "22 $path"
  exit 0
fi
for name in $(compgen -c "$1" | grep -Ex -- "$1(-[0-9]+)?" | sort -u); do
  if [[ $("$name" --version 2>/dev/null) =~ version\ ([0-9]+) ]]; then
    echo "${BASH_REMATCH[1]} $(command -v "$name")"
  fi
done | sort -n | tail -n 1 | grep .
