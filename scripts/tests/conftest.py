"""A scratch copy of the set-up layer, and stand-ins for the programs that it calls."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Checkout:
    def __init__(self, folder: Path) -> None:
        self.root = folder / "checkout"
        self.bin = folder / "bin"
        self.log = folder / "calls"
        self.bin.mkdir()
        self.log.touch()
        shutil.copytree(ROOT / "scripts", self.root / "scripts", ignore=shutil.ignore_patterns("tests"))
        (self.root / "datasets").mkdir()
        fetcher = ("datasets/fetch.py", "datasets/converters.py", "datasets/manifest.json")
        for name in ("Makefile", "LICENSE", *fetcher):
            shutil.copy(ROOT / name, self.root / name)
        # No test may reach the real package manager.
        self.stub("apt-get")
        self.stub("sudo", "exit 1")

    def write(self, name: str, text: str = "") -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def stub(self, name: str, body: str = "") -> None:
        """Put a program on PATH that logs its call and then runs the body."""
        path = self.bin / name
        path.write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.log}"\n{body}\n')
        path.chmod(0o755)

    def commit(self) -> str:
        """Commits everything, to a new repository if there is none, and returns the commit's name."""
        identity = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false"
        self.write(".gitignore", "__pycache__\n")
        done = self.run(
            "sh", "-c", f"git init -q && git add . && git {identity} commit -qm all && git rev-parse HEAD"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def calls(self, name: str) -> list[str]:
        return [line for line in self.log.read_text().splitlines() if line.startswith(f"{name} ")]

    def run(self, *command: str, **variables: str) -> subprocess.CompletedProcess[str]:
        # A bare environment keeps out the variables of the make that runs these tests.
        environment = {"PATH": f"{self.bin}:{os.environ['PATH']}", "HOME": str(Path.home()), **variables}
        return subprocess.run(
            command, cwd=self.root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )


@pytest.fixture
def checkout(tmp_path: Path) -> Checkout:
    return Checkout(tmp_path)
