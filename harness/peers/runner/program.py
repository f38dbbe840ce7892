"""The program `tally`, which supplies the cells, the inputs, the answers and the machine's description."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.runner.errors import InputError

DEVICE_KEYS = ("cuda_startup_seconds", "gpu", "no_gpu_reason")


@dataclass(frozen=True)
class Recipe:
    problem: str
    dataset: str
    params: tuple[tuple[str, int | str], ...]
    size: int

    @property
    def shape(self) -> str:
        """The dataset with its params, as in a cell's name."""
        settings = ",".join(f"{key}={value}" for key, value in self.params)
        return f"{self.dataset}[{settings}]" if settings else self.dataset


@dataclass(frozen=True)
class Tally:
    path: Path

    def run(self, *words: object, gpu: bool = False) -> tuple[str, str]:
        """Its output and its notes."""
        environment = os.environ | ({} if gpu else {"CUDA_VISIBLE_DEVICES": ""})
        command = [str(self.path), *map(str, words)]
        done = subprocess.run(command, capture_output=True, env=environment, check=False)
        notes = done.stderr.decode(errors="replace")
        if done.returncode != 0:
            said = notes.strip().rpartition("\n")[2].removeprefix("tally: ")
            raise InputError(said or f"{self.path.name} {words[0]} ended with code {done.returncode}")
        return done.stdout.decode(), notes

    def variants(self) -> list[dict[str, Any]]:
        return list(json.loads(self.run("list", "--json")[0]))

    def resident_inputs(self, problem: str, sizes: list[str]) -> list[Recipe]:
        """Those of the champions' resident cells in the matrix `full`, at `sizes` if there are any."""
        flags = [word for size in sizes for word in ("--size", size)]
        plan = ("bench", "--matrix", "full", "--problem", problem, "--variant", "champion", "--dry-run")
        cells = re.findall(r"/(\w+)(?:\[([^/]*)\])?/(\d+)/resident/", self.run(*plan, *flags)[0])
        recipes = []
        for dataset, settings, size in cells:
            pairs = re.findall(r"([^=,]+)=([^,]*)", settings)
            params = tuple((key, int(value) if value.isdigit() else value) for key, value in pairs)
            recipes.append(Recipe(problem, dataset, params, int(size)))
        return list(dict.fromkeys(recipes))

    def generate(self, recipe: Recipe, out: Path) -> str:
        """Writes the input, and returns the program's notes on it."""
        params = [word for key, value in recipe.params for word in ("--param", f"{key}={value}")]
        words = ("--dataset", recipe.dataset, *params, "--size", recipe.size, "--out", out)
        return self.run("generate", recipe.problem, *words)[1]

    def contexts(self, problems: list[str], folder: Path, require_gpu: bool) -> dict[str, dict[str, Any]]:
        """What each problem's results say of the program and the machine, from a run of one tiny cell."""

        def context_of(problem: str) -> dict[str, Any]:
            gpu = problem == problems[0]  # one look at it is enough
            cell = ("--problem", problem, "--variant", "serial", "--size", "4KiB", "--budget", "0.01")
            self.run(
                "bench", *cell, *["--require-gpu"] * (gpu and require_gpu), "--out", folder / problem, gpu=gpu
            )
            return dict(json.loads((folder / problem / f"{problem}.json").read_text())["context"])

        with ThreadPoolExecutor() as pool:
            contexts = list(pool.map(context_of, problems))
        device = {key: value for key, value in contexts[0].items() if key in DEVICE_KEYS}
        return {
            context["problem"]: {key: value for key, value in context.items() if key not in DEVICE_KEYS}
            | device
            for context in contexts
        }
