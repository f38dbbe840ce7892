"""What a worker process does: it holds one input, and times peers on it."""

import functools
import statistics
import time
from collections.abc import Callable
from types import ModuleType

import numpy as np

from peers.api import Data, Peer
from peers.commands import File
from peers.runner.catalogue import PeerFile, load_problem
from peers.runner.devices import Cupy, Torch
from peers.runner.errors import Outcome, Wrong, outcome_of
from peers.runner.inputs import Input
from peers.runner.judge import Judge
from peers.runner.log import Log
from peers.runner.places import Call, Place, Python, Shell
from peers.runner.program import Tally
from peers.runner.sampling import interval, next_batch

PLACES: dict[str, type[Place]] = {"torch": Torch, "cupy": Cupy, "python": Python}

# Says what the worker is about to do, and whether that may import or compile something.
Pulse = Callable[[str, bool], None]


def construct(module: ModuleType, place: Place, data: Data) -> tuple[Call, int]:
    """A peer's call on the input that the place holds, and the nanoseconds of its set-up."""
    start = time.perf_counter_ns()
    setup = tuple(place.put(part) if isinstance(part, np.ndarray) else part for part in data.setup)
    if hasattr(module, "set_up"):
        setup = module.set_up(*setup)
    setup_ns = time.perf_counter_ns() - start
    arguments = (*place.columns, *setup)
    if hasattr(module, "load"):
        arguments = module.load(*arguments)
    return functools.partial(module.solve, *arguments), setup_ns


class Session:
    def __init__(self, tally: Tally, pulse: Pulse, log: Log) -> None:
        self.tally, self.pulse, self.log = tally, pulse, log
        self.places: dict[str, Place] = {}
        self.input: Input | None = None
        self.holder: Place | None = None

    def open(self, peer: Peer) -> Place:
        if peer.library not in self.places:
            self.pulse(f"importing {peer.library}", True)
            kind = Shell if peer.command else PLACES.get(peer.library, Place)
            with self.log.step(f"starting {peer.library}"):
                self.places[peer.library] = kind(peer.library)
        return self.places[peer.library]

    def hold(self, peer: Peer, source: Input) -> Place:
        place = self.open(peer)
        if (place, source) != (self.holder, self.input):
            self.release()
            self.pulse("loading the input", True)
            self.data, self.want = source.data(), source.want()
            place.hold(self.data.columns, File(source.path, self.tally.path))
            self.holder, self.input = place, source
        return place

    def release(self) -> None:
        if self.holder:
            self.holder.release()
            del self.data, self.want
        self.holder = self.input = None

    def rehearse(self, peer_files: list[PeerFile], sources: list[Input]) -> None:
        """Makes the library compile what the peers need. Their failures are left for their cells to find."""
        for source in sources:
            for peer_file in peer_files:
                try:
                    with self.log.step(
                        f"rehearsing {peer_file.problem}/{peer_file.name}/{source.recipe.shape}"
                    ):
                        place = self.hold(peer_file.peer, source)
                        place.time(self._construct(peer_file, place)[0], "wall")
                        place.is_intact()
                except Exception as error:
                    self.log.say(outcome_of(error, self.log)["reason"])
        self.release()

    def measure(self, peer_file: PeerFile, source: Input, budget: float) -> Outcome:
        place = self.hold(peer_file.peer, source)
        problem = load_problem(peer_file.problem)
        judge = Judge(problem, self.want, peer_file.peer.sums)
        place.begin_cell()
        try:
            outcome = self._sample(peer_file, place, judge, budget)
        finally:  # the next cell shares the input, even if this one is skipped
            if not place.is_intact():
                raise Wrong("it changed its input")
        counted_bytes, counted_items = problem.counted(self.data, self.want)
        return outcome | {
            "status": "ok" if judge.worst <= judge.limit else "inaccurate",
            "bytes_per_second": counted_bytes / outcome["real_time"] * 1e9,
            "items_per_second": counted_items / outcome["real_time"] * 1e9,
            "error": judge.worst,
            "error_limit": judge.limit,
            "reproducible": peer_file.peer.reproducible and not judge.varied,
            "input_checksum": source.checksum,
            "repeated": source.repeated,
            "libraries": place.versions(),  # for the context
        }

    def _construct(self, peer_file: PeerFile, place: Place) -> tuple[Call, int]:
        self.pulse("the set-up", True)
        constructed = construct(peer_file.module(), place, self.data)
        self.pulse("the first call", True)
        return constructed

    def _sample(self, peer_file: PeerFile, place: Place, judge: Judge, budget: float) -> Outcome:
        call, setup_ns = self._construct(peer_file, place)
        first_ns, output = place.time(call, "wall")
        scratch_bytes = place.scratch_bytes()
        judge.check(place.get(output))

        clock = place.clock(peer_file.peer.synchronises)
        samples: list[int] = []
        states = []
        seconds, cpu_ns = 0.0, 0
        while count := next_batch(samples, seconds, budget):
            start = time.perf_counter()
            for _ in range(count):
                self.pulse("a timed call", False)
                del output  # so that its memory can be used again, and is not freed inside the clock
                cpu_ns -= time.thread_time_ns()
                ns, output = place.time(call, clock)
                cpu_ns += time.thread_time_ns()
                samples.append(max(1, round(ns)))
                judge.check(place.get(output))
            seconds += time.perf_counter() - start
            if len(samples) > 2:
                states.append(place.state())
        return {
            "run_type": "iteration",
            "repetitions": 1,
            "repetition_index": 0,
            "iterations": len(samples),
            "real_time": float(statistics.median(samples)),
            "cpu_time": round(cpu_ns / len(samples)),
            "time_unit": "ns",
            "interval_ns": interval(samples),
            "clock": clock,
            "graph": False,
            "feed_threads": 0,
            "throttled": any(throttled for _, throttled in states),
            "sm_clock_mhz": min((mhz for mhz, _ in states if mhz), default=None),
            "setup_ns": setup_ns,
            "first_call_ns": round(first_ns),
            "scratch_bytes": scratch_bytes,
            "samples_ns": samples,
        }
