#!/usr/bin/env bash
# Runs a check on what the changes since a commit can affect. Usage: if-affected.sh CHECK BASE COMMAND...
set -euo pipefail
check=$1 base=$2
answer=$("${PYTHON:-python3}" "$(dirname "$0")/affected.py" -- "$check" "$base")
{ read -r selection && read -r TALLY_OTHER_PROBLEMS; } <<<"$answer"$'\n'
export TALLY_OTHER_PROBLEMS
case $selection in
  all) ;;
  none) echo "$check: no change since $base can affect it" && exit 0 ;;
  *) echo "$check: pytest takes only $selection" && export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:-} -k '$selection'" ;;
esac
exec "${@:3}"
