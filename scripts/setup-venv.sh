#!/usr/bin/env bash
# Keeps .venv in step with analysis/pyproject.toml, and makes it anew when it is broken.
set -euo pipefail
cd "$(dirname "$0")/.."

installed_from=.venv/tally-pyproject.toml # A copy of the file as last installed.
contents=.venv/tally-contents             # Absolute paths, since a venv does not survive a move.

list_contents() {
  printf '%s\n' "$(pwd -P)"/.venv/{bin,lib/python*/site-packages}/* | grep -Ev '(\.dist-info|__pycache__)$' | sort
}

intact() {
  [[ -f $contents ]] && .venv/bin/python -c 'import pip' 2>/dev/null &&
    [[ -z $(list_contents | comm -13 - <(sort "$contents")) ]]
}

if ! intact; then
  echo "Set-up: creating .venv" >&2
  "${PYTHON:-python3}" -m venv --clear .venv
elif cmp -s analysis/pyproject.toml "$installed_from"; then
  exit 0
fi

echo "Set-up: installing the Python packages into .venv" >&2
.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable 'analysis[dev]'
cp analysis/pyproject.toml "$installed_from"
list_contents >"$contents"
