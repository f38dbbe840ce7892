"""Writes inputs and their answers, several at a time. Nothing is timed meanwhile."""

import json
import multiprocessing
import os
import pickle
import re
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.api import Data
from peers.runner.catalogue import load_problem
from peers.runner.checksum import input_checksum
from peers.runner.errors import InputError, Outcome, outcome_of, unmeasured
from peers.runner.log import Log
from peers.runner.plan import STANDARD_SIZE
from peers.runner.program import Recipe, Tally

MEMORY_FOLDER = "/dev/shm"
COPIES = 4  # of an input that are in memory at worst: its file, the generator's or a peer's, and temporaries


@dataclass(frozen=True)
class Input:
    recipe: Recipe
    path: Path
    notes: str
    checksum: str
    repeated: bool

    def data(self) -> Data:
        return load_problem(self.recipe.problem).read(self.path, dict(self.recipe.params), self.notes)

    def want(self) -> Any:
        return pickle.loads(self.path.with_name("answer").read_bytes())


def available_memory() -> int:
    (kib,) = re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())
    limit = Path("/sys/fs/cgroup/memory.max")  # a container's
    text = limit.read_text().strip() if limit.exists() else ""
    return min(int(kib) << 10, int(text)) if text.isdigit() else int(kib) << 10


def scratch_parent(largest: int) -> str:
    """TMPDIR if that is set. Else memory if it has room, which spares the wait for a disk."""
    usable = "TMPDIR" not in os.environ and os.access(MEMORY_FOLDER, os.W_OK)
    return (
        MEMORY_FOLDER
        if usable and shutil.disk_usage(MEMORY_FOLDER).free > 2 * largest
        else tempfile.gettempdir()
    )


class Store:
    """Holds each prepared input, or the outcome of its cells if it could not be made."""

    def __init__(self, tally: Tally, folder: Path, log: Log) -> None:
        self.tally, self.folder, self.log = tally, folder, log
        self.held: dict[Recipe, Input | Outcome] = {}
        self.memory = available_memory()
        self.room = min(self.memory // COPIES, shutil.disk_usage(folder).free * 3 // 4)

    def prepare(self, upcoming: list[Recipe]) -> None:
        """Prepares the first of these, and as many of the next as there is room for."""
        room = self.room - sum(recipe.size for recipe in self.held)
        wave: list[Recipe] = []
        for recipe in (recipe for recipe in upcoming if recipe not in self.held):
            if recipe.size * COPIES > self.memory:
                amounts = f"needs {recipe.size * COPIES >> 20} MiB, and {self.memory >> 20} are available"
                self.held[recipe] = unmeasured("skipped", f"too little host memory: {amounts}")
                continue
            room -= recipe.size
            if room < 0 and recipe != upcoming[0]:
                break
            wave.append(recipe)
        if not wave:
            return
        jobs = min(len(wave), len(os.sched_getaffinity(0)))
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
        try:
            futures = {
                recipe: pool.submit(_prepare, self.tally, recipe, self._folder_of(recipe), self.log)
                for recipe in sorted(wave, key=lambda recipe: -recipe.size)
            }
            for recipe, future in futures.items():
                try:
                    self.held[recipe] = future.result()
                except InputError as error:  # no real data, or no room
                    self.held[recipe] = unmeasured("skipped", str(error).replace(str(self.folder), "..."))
                except Exception as error:
                    outcome = outcome_of(error, self.log)
                    self.held[recipe] = outcome | {"reason": f"preparing the input: {outcome['reason']}"}
        finally:
            pool.shutdown(cancel_futures=True)

    def drop(self, recipe: Recipe) -> None:
        self.held.pop(recipe, None)
        shutil.rmtree(self._folder_of(recipe), ignore_errors=True)

    def _folder_of(self, recipe: Recipe) -> Path:
        return self.folder / f"{recipe.problem}-{recipe.shape}-{recipe.size}"


def _prepare(tally: Tally, recipe: Recipe, folder: Path, log: Log) -> Input:
    problem = load_problem(recipe.problem)
    folder.mkdir()
    path = folder / f"input{problem.suffix}"
    with log.step(f"generating {folder.name}"):
        notes = tally.generate(recipe, path)
    data = problem.read(path, dict(recipe.params), notes)
    variant = "serial" if recipe.size <= STANDARD_SIZE else problem.large_reference

    def solve(*flags: object) -> Any:
        return json.loads(tally.run("solve", recipe.problem, path, "--variant", variant, "--json", *flags)[0])

    with log.step(f"solving {folder.name}"):
        path.with_name("answer").write_bytes(pickle.dumps(problem.reference(path, data, solve)))
    repeated = recipe.dataset in problem.real_datasets and _starts_again(path)
    return Input(recipe, path, notes, input_checksum(data), repeated)


def _starts_again(path: Path) -> bool:
    """Whether real data was repeated. None is longer than what this reads."""
    with path.open("rb") as file:
        head = file.read(64 << 20)
    return head.find(head[:4096], 1) >= 0
