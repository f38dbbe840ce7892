"""Whole commands on a file, for the peers and for scripts/compare_commands.py."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

LOCALES = ("C", "C.UTF-8")


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class File:
    """A command's input, and the program that wrote it."""

    path: Path
    tally: Path


@dataclass(frozen=True)
class Command:
    words: list[object]
    answer: Callable[[str], Any]  # from its output
    locales: tuple[str, ...] = ("C",)  # worth trying
    codes: tuple[int, ...] = (0,)  # that it exits with when all is well

    def time(self) -> tuple[float, str]:
        """Runs the command in the first locale, and returns its wall time in seconds and its output."""
        words = [word if isinstance(word, bytes) else str(word) for word in self.words]
        environment = os.environ | {"LC_ALL": self.locales[0]}
        start = time.perf_counter()
        done = subprocess.run(words, capture_output=True, env=environment, check=False)
        seconds = time.perf_counter() - start
        if done.returncode not in self.codes:
            said = done.stderr.decode(errors="replace").strip()
            raise CommandError(f"{Path(str(self.words[0])).name} exited with {done.returncode}: {said}")
        return seconds, done.stdout.decode(errors="replace")

    def run(self) -> Any:
        return self.answer(self.time()[1])

    def in_each_locale(self) -> list["Command"]:
        return [replace(self, locales=(locale,)) for locale in self.locales]

    def in_quickest_locale(self) -> "Command":
        return min(self.in_each_locale(), key=lambda command: command.time()[0])


def tally_solve(file: File, problem: str, answer: Callable[[Any], Any], *flags: object) -> Command:
    words = [file.tally, "solve", problem, file.path, "--json", *flags]
    return Command(words, lambda out: answer(json.loads(out)))


def wc(path: Path) -> Command:
    return Command(["wc", "-w", path], lambda out: int(out.split()[0]), LOCALES)


def search(program: str, needle: bytes, path: Path, *flags: str) -> Command:
    """grep or rg. The answer is the first match's offset, or None."""
    words: list[object] = [program, "-F", "-m1", "-b", "-o", *flags, "-e", needle, path]
    return Command(words, lambda out: int(out.split(":")[0]) if out else None, LOCALES, codes=(0, 1))
