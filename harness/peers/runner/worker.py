"""A session in a process of its own, so that a crash, a hang or a poisoned CUDA context costs one cell."""

import contextlib
import math
import multiprocessing
import os
import signal
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from peers.runner.errors import FAILURES, Outcome, outcome_of, unmeasured
from peers.runner.log import Log
from peers.runner.program import Tally
from peers.runner.sampling import OverBudget
from peers.runner.session import Session

SPAWN = multiprocessing.get_context("spawn")
PATIENCE = 10  # times the timeout, for a step that may import or compile
LEAST_PATIENCE_SECONDS = 10


class Worker:
    """Its process starts with the first request, and again after any failure."""

    def __init__(self, tally: Tally, gpu: bool, timeout: float, log: Log) -> None:
        self.settings = tally, gpu, timeout, log
        self.process: Any = None
        self.requests = 0
        self.patience = max(PATIENCE * timeout, LEAST_PATIENCE_SECONDS)
        self.deadline = SPAWN.RawValue("d")
        self.step = SPAWN.RawArray("c", 100)

    def request(self, method: str, *arguments: object) -> None:
        """Has the session's method called, and does not wait for it."""
        if self.process is None:
            self.pipe, far_end = SPAWN.Pipe()
            shared = far_end, self.deadline, self.step, self.patience
            self.process = SPAWN.Process(target=_serve, args=(*shared, *self.settings))
            self.process.start()
            far_end.close()
        self.deadline.value, self.step.value = time.monotonic() + self.patience, b"the start"
        self.requests += 1
        with contextlib.suppress(OSError):  # `answer` finds that it has died
            self.pipe.send((method, arguments))

    def answer(self, latest: float = math.inf) -> Outcome:
        """What the last request gave, once all are done, or what went wrong first or by `latest`."""
        outcome: Outcome = {}
        while self.requests:
            self.requests -= 1
            outcome = self._receive(latest)
            if outcome.get("status") in FAILURES:
                self.stop()
        return outcome

    def call(self, method: str, *arguments: object) -> Outcome:
        self.request(method, *arguments)
        return self.answer()

    def stop(self) -> None:
        if self.process is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)  # with any command that it runs
            self.process.kill()
            self.process.join()
            self.pipe.close()
        self.process, self.requests = None, 0

    def _receive(self, latest: float) -> Outcome:
        while not self.pipe.poll(0.5):
            if time.monotonic() > min(self.deadline.value, latest):
                return unmeasured("timeout", f"no end of {self.step.value.decode()}; see --timeout")
        try:
            return dict(self.pipe.recv())
        except (EOFError, OSError):
            self.process.join(LEAST_PATIENCE_SECONDS)
            code = self.process.exitcode or 0
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            hint = ", perhaps for want of memory" if code == -signal.SIGKILL else ""
            return unmeasured("crashed", f"{cause} during {self.step.value.decode()}{hint}")


def _serve(
    pipe: Connection,
    deadline: Any,
    step: Any,
    patience: float,
    tally: Tally,
    gpu: bool,
    timeout: float,
    log: Log,
) -> None:
    os.setpgid(0, 0)
    os.dup2(2, 1)  # what a library prints is no result
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # the first to go if memory runs out
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"  # or a pool would start up beside later samples
    if not gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""

    def pulse(name: str, slow: bool) -> None:
        deadline.value, step.value = time.monotonic() + (patience if slow else timeout), name.encode()[:99]

    session = Session(tally, pulse, log)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            method, arguments = pipe.recv()
            try:
                result = getattr(session, method)(*arguments)
            except OverBudget as error:
                result = error.outcome
            except Exception as error:
                result = outcome_of(error, log)
            pipe.send(result if isinstance(result, dict) else {})
