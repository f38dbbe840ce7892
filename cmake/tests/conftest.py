"""A user's shell, in which an installed Tallybench is on PATH."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

Shell = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(scope="session")
def shell(installed: Path) -> Shell:
    """Runs a script in a folder, with no GPU and none of the variables of the make that runs the tests."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("MAKE", "MFLAGS"))}
    environment.pop("CMAKE_FLAGS", None)
    environment["PATH"] = f"{installed / 'bin'}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment["CUDA_VISIBLE_DEVICES"] = ""

    def run(script: str, folder: Path, code: int = 0, **variables: str) -> subprocess.CompletedProcess[str]:
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        finished = subprocess.run(
            command,
            cwd=folder,
            env=environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert finished.returncode == code, f"{script}\n{finished.stdout[-6000:]}\n{finished.stderr[-6000:]}"
        return finished

    return run
