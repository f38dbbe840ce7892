#!/usr/bin/env bash
# A compiler launcher for a copy of the checkout: takes an object from the build folder $REUSE_FROM where that
# has one, so that the build in $REUSE_IN compiles only what is new.
set -euo pipefail

previous=
for word in "$@"; do
  [[ $previous != -o ]] || object=$word
  [[ $previous != -MF ]] || dependencies=$word
  previous=$word
done

built=$REUSE_FROM${PWD#"$REUSE_IN"}/$object
[[ -f $built && $object != */generated/* ]] || exec "$@"
cp "$built" "$object"
[[ -z ${dependencies:-} ]] || echo "$object:" >"$dependencies"
