"""What --verbose prints. Each line is written at once, so that a killed run has told all that it did."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Log:
    verbose: bool
    start: float = field(default_factory=time.monotonic)

    def say(self, text: str) -> None:
        if self.verbose:
            os.write(2, f"[{time.monotonic() - self.start:6.1f}] {text}\n".encode())

    @contextlib.contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self.say(f"{name}: {time.monotonic() - start:.2f} s")
