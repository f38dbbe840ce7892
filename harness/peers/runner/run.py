"""Runs a plan. Untimed work goes on in parallel, and a cell is timed only while all else is idle."""

import contextlib
import math
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.runner.catalogue import PeerFile
from peers.runner.errors import FAILURES, Outcome, unmeasured
from peers.runner.inputs import Input, Store
from peers.runner.log import Log
from peers.runner.plan import STANDARD_SIZE, Cell
from peers.runner.program import Recipe, Tally
from peers.runner.ranking import champions_in, print_ranking
from peers.runner.record import make_row, results_path, write_results
from peers.runner.sampling import FEWEST_SAMPLES, OverBudget
from peers.runner.units import format_duration
from peers.runner.worker import Worker

# With less device memory than this, the idle contexts of workers that start early would crowd out the peers.
ROOMY_DEVICE = 24 << 30
# Much of a GPU peer's time on a small input is launches, so only a wide miss of the budget is believed.
MARGINS = {"cpu": 1, "cuda": 4}


@dataclass(frozen=True)
class Settings:
    tally: Tally
    out: Path
    timeout: float
    compiled: bool
    log: Log


class Run:
    def __init__(
        self, settings: Settings, cells: list[Cell], contexts: dict[str, dict[str, Any]], scratch: Path
    ) -> None:
        self.settings, self.cells, self.contexts = settings, cells, contexts
        self.store = Store(settings.tally, scratch, settings.log)
        self.workers: dict[tuple[str, str], Worker] = {}
        self.outcomes: dict[Cell, Outcome] = {}
        self.ns_per_byte: dict[tuple[PeerFile, str], float] = {}  # at the largest size so far
        self.phases: Counter[str] = Counter()  # in milliseconds
        self.pending: dict[Recipe, list[Cell]] = defaultdict(list)
        for cell in cells:
            if reason := self._why_not(cell.peer_file):
                self.outcomes[cell] = unmeasured("skipped", reason)
            else:
                self.pending[cell.recipe].append(cell)

    def run(self) -> bool:
        """Returns whether no cell failed."""
        try:
            start = time.perf_counter()
            self._rehearse()
            for problem in self.contexts:
                try:
                    self._run_problem(problem)
                except KeyboardInterrupt:
                    self._record(problem, time.perf_counter() - start, interrupted=True)
                    raise
                self._record(problem, time.perf_counter() - start, interrupted=False)
                start = time.perf_counter()
        finally:
            for worker in self.workers.values():
                worker.stop()
        return not any(self.outcomes[cell]["status"] in FAILURES for cell in self.cells if not cell.trial)

    def _why_not(self, peer_file: PeerFile) -> str:
        if not peer_file.is_installed():
            return f"{peer_file.peer.library} is not installed"
        if peer_file.peer.compiled and not self.settings.compiled:
            return "peers that need torch.compile run only with --compiled"
        return str(
            self.contexts[peer_file.problem].get("no_gpu_reason", "") if peer_file.backend == "cuda" else ""
        )

    def _worker(self, peer_file: PeerFile) -> Worker:
        """One for each problem's CPU peers, and for its peers of each GPU library."""
        gpu = peer_file.backend == "cuda"
        key = peer_file.problem, peer_file.peer.library if gpu else "cpu"
        if key not in self.workers:
            timeout = max(self.settings.timeout, *(cell.budget for cell in self.cells))
            self.workers[key] = Worker(self.settings.tally, gpu, timeout, self.settings.log)
        return self.workers[key]

    @contextlib.contextmanager
    def _phase(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.phases[name] += round((time.perf_counter() - start) * 1000)

    def _rehearse(self) -> None:
        """Has the GPU's workers import and compile side by side, while the first inputs are made."""
        gpu = next(iter(self.contexts.values()))["gpu"]
        if gpu is None or gpu["memory_bytes"] < ROOMY_DEVICE:
            return
        casts: dict[Worker, list[Cell]] = defaultdict(list)
        for cells in self.pending.values():
            for cell in cells:
                if cell.peer_file.backend == "cuda" and cell.recipe.size == STANDARD_SIZE:
                    casts[self._worker(cell.peer_file)].append(cell)
        print("preparing inputs, and compiling for the GPU", file=sys.stderr)
        with self._phase("preparing"):
            for worker, cells in casts.items():
                worker.request("open", cells[0].peer_file.peer)
            self.store.prepare(list(dict.fromkeys(cell.recipe for cells in casts.values() for cell in cells)))
            for worker, cells in casts.items():
                held = [
                    self.store.held.get(recipe) for recipe in dict.fromkeys(cell.recipe for cell in cells)
                ]
                peer_files = list(dict.fromkeys(cell.peer_file for cell in cells))
                worker.request(
                    "rehearse", peer_files, [source for source in held if isinstance(source, Input)]
                )
            self.store.prepare(self._upcoming())
        with self._phase("compiling"):
            latest = math.inf if self.settings.compiled else time.monotonic() + self.settings.timeout
            for worker, cells in casts.items():
                if reason := worker.answer(latest).get("reason"):  # its cells will start another
                    peer_file = cells[0].peer_file
                    self.settings.log.say(
                        f"{peer_file.peer.library} for {peer_file.problem} is not ready: {reason}"
                    )

    def _upcoming(self) -> list[Recipe]:
        """The inputs to make ahead. A large one for the CPU alone may well be over every peer's budget."""
        return [
            recipe
            for recipe, cells in self.pending.items()
            if recipe.size <= STANDARD_SIZE or any(cell.peer_file.backend == "cuda" for cell in cells)
        ]

    def _run_problem(self, problem: str) -> None:
        recipes = [recipe for recipe in self.pending if recipe.problem == problem]
        print(f"{problem}: {len(recipes)} inputs", file=sys.stderr)
        for recipe in recipes:
            cells = [cell for cell in self.pending[recipe] if self._fits_budget(cell)]
            if cells and recipe not in self.store.held:
                with self._phase("preparing"):
                    self.store.prepare(list(dict.fromkeys([recipe, *self._upcoming()])))
            if cells:
                self._run_input(cells, self.store.held[recipe])
            self.store.drop(recipe)
            del self.pending[recipe]
        for (served, _), worker in self.workers.items():
            if served == problem:
                worker.stop()

    def _fits_budget(self, cell: Cell) -> bool:
        projected_ns = self.ns_per_byte.get(cell.series, 0) * cell.recipe.size
        if projected_ns * FEWEST_SAMPLES <= MARGINS[cell.peer_file.backend] * cell.budget * 1e9:
            return True
        self.outcomes[cell] = OverBudget(projected_ns, cell.budget).outcome
        return False

    def _run_input(self, cells: list[Cell], source: Input | Outcome) -> None:
        if not isinstance(source, Input):
            self.outcomes |= dict.fromkeys(cells, source)
            return
        workers = {self._worker(cell.peer_file): cell.peer_file.peer for cell in reversed(cells)}
        with self._phase("loading"), self.settings.log.step("loading the next input"):
            for worker, peer in workers.items():
                worker.request("hold", peer, source)
            for worker in workers:
                worker.answer()
        for cell in cells:
            start = time.perf_counter()
            with self._phase(f"timing {cell.peer_file.backend}"):
                outcome = self._worker(cell.peer_file).call("measure", cell.peer_file, source, cell.budget)
            self.contexts[cell.recipe.problem]["libraries"] |= outcome.pop("libraries", {})
            self.outcomes[cell] = outcome
            said = outcome.get("reason") or format_duration(outcome["real_time"])
            spent = time.perf_counter() - start
            self.settings.log.say(f"{cell.name('all')}: {outcome['status']}: {said}; spent {spent:.2f} s")
            if ns := outcome.get("real_time", outcome.get("projected_ns")):
                self.ns_per_byte[cell.series] = ns / cell.recipe.size
        with self._phase("loading"):
            for worker in workers:
                worker.request("release")
            for worker in workers:
                worker.answer()

    def _record(self, problem: str, seconds: float, interrupted: bool) -> None:
        context: dict[str, Any] = self.contexts[problem] | {"run_seconds": round(seconds, 1)}
        path = results_path(self.settings.out, problem)
        if interrupted:
            if path.exists():  # a whole run is worth more than a part
                return
            context["matrix"] = "custom"
        left_out = unmeasured("skipped", "the run was interrupted")
        rows = [
            make_row(cell, context["cpu"]["threads"], self.outcomes.get(cell, left_out))
            for cell in self.cells
            if cell.recipe.problem == problem and not cell.trial
        ]
        write_results(path, context, rows)
        print_ranking(rows, champions_in(self.settings.out / f"{problem}.json", context))
        print(f"Results: {path}", flush=True)
