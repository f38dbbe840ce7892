#!/usr/bin/env bash
# Runs a check on what the changes since a commit can affect. Usage: if-affected.sh CHECK BASE COMMAND...
set -euo pipefail
check=$1 base=$2
selection=$("${PYTHON:-python3}" "$(dirname "$0")/affected.py" -- "$check" "$base")
case $selection in
  all) ;;
  none) echo "$check: no change since $base can affect it" && exit 0 ;;
  *) echo "$check: pytest takes only $selection" && export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:-} -k '$selection'" ;;
esac
exec "${@:3}"
