"""What ends a run, and what ends a cell."""

import traceback
from typing import Any

from peers.api import Unavailable
from peers.runner.log import Log

Outcome = dict[str, Any]  # the keys of a row that say how its cell went
FAILURES = ("wrong", "crashed", "timeout")


class InputError(Exception):
    """Bad usage or input. The run ends with the message and exit code 2."""


class Wrong(Exception):
    pass


def unmeasured(status: str, reason: str) -> Outcome:
    return {"status": status, "reason": reason}


def outcome_of(error: Exception, log: Log) -> Outcome:
    first_line = str(error).strip().partition("\n")[0][:300]
    if isinstance(error, Unavailable):
        return unmeasured("skipped", str(error))
    if isinstance(error, Wrong):
        return unmeasured("wrong", str(error))
    if isinstance(error, ModuleNotFoundError):
        return unmeasured("skipped", f"{error.name} is not installed")
    if isinstance(error, MemoryError) or "out of memory" in first_line:
        return unmeasured("skipped", f"too little memory: {first_line or 'an allocation failed'}")
    log.say("".join(traceback.format_exception(error)))
    return unmeasured("crashed", f"{type(error).__name__}: {first_line}")
