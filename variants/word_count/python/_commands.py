"""Runs the peers that are whole commands."""

import json
import os
import subprocess
from typing import Any

from tally_variant import Fields


def run(*words: object, stdin: bytes = b"", locale: str = "C", codes: tuple[int, ...] = (0,)) -> bytes:
    """Its output. `codes` are those that it exits with when all is well. It sees no GPU."""
    environment = os.environ | {"LC_ALL": locale, "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(list(map(str, words)), input=stdin, capture_output=True, env=environment)
    if done.returncode not in codes:
        said = done.stderr.decode(errors="replace").strip()
        raise RuntimeError(f"{words[0]} exited with {done.returncode}: {said}")
    return done.stdout


def solve(data: Fields, problem: str, *flags: object) -> Any:
    return json.loads(run(data.program, "solve", problem, data.text, "--raw", "--json", *flags))
