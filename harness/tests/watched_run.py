"""A run of `bench` that a test can halt at a chosen moment, however busy the machine is."""

import contextlib
import fcntl
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

PATIENCE_SECONDS = 300
JOURNAL = ".journal.jsonl"
# With this variable, toy_words' hash_map suspends its process group once, on an input of that size.
SUSPENDING_SIZE = 12345
SUSPEND = {"TALLY_TEST_SUSPEND_AT_SIZE": str(SUSPENDING_SIZE)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def journalled(journal):
    """The rows on whole lines."""
    return [json.loads(line) for line in journal.read_text().split("\n")[1:-1]] if journal.exists() else []


def stored(folder, problem):
    """A problem's rows: its journal's, or else its results file's."""
    journal, results = folder / f"{problem}{JOURNAL}", folder / f"{problem}.json"
    if journal.exists() or not results.exists():
        return journalled(journal)
    document = json.loads(results.read_text())
    return document["benchmarks"] + document["unmeasured"]


def reported(progress):
    """The names of the cells that a run has said are finished."""
    return re.findall(r"^\[\d+/\d+\] (\S+): ", progress, re.MULTILINE)


def state_of(pid):
    """T if it is stopped, and Z or X if it has ended."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return result


class WatchedRun:
    """The main process stops after each change to the folder (by dnotify) and each fork (by hooks.cpp)."""

    def __init__(self, program, words, folder):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._watch = os.open(folder, os.O_RDONLY)
        gate = ("sh", "-c", 'read -r go; exec "$@"', "sh")
        variables = program.variables | SUSPEND | {"TALLY_TEST_STOP_AFTER_FORK": "1"}
        gated = replace(program, launcher=(*gate, *program.launcher), variables=variables)
        self.process = gated.start(
            *words, stdout=subprocess.DEVNULL, stderr=self._log, start_new_session=True
        )
        self.pid = self.process.pid
        fcntl.fcntl(self._watch, fcntl.F_SETSIG, signal.SIGSTOP)
        fcntl.fcntl(self._watch, fcntl.F_SETOWN, self.pid)
        kinds = fcntl.DN_CREATE | fcntl.DN_MODIFY | fcntl.DN_DELETE
        fcntl.fcntl(self._watch, fcntl.F_NOTIFY, kinds | fcntl.DN_MULTISHOT)
        self.process.stdin.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None or self.workers():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._watch)
        self._log.close()

    @property
    def err(self):
        return os.pread(self._log.fileno(), 1 << 20, 0).decode()

    def workers(self):
        """The other living processes of its session."""
        found = set()
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):  # noqa: PTH208
            with contextlib.suppress(OSError):
                if pid != self.pid and os.getsid(pid) == self.pid:
                    found |= {pid} if state_of(pid) not in "ZX" else set()
        return found

    def halt_when(self, wanted):
        """Leaves it stopped at the first stop at which `wanted(self)` holds. False if it ended first."""
        flags = os.WSTOPPED | os.WEXITED | os.WNOWAIT | os.WNOHANG
        while wait_for(lambda: os.waitid(os.P_PID, self.pid, flags)).si_code == os.CLD_STOPPED:
            if wanted(self):
                return True
            os.kill(self.pid, signal.SIGCONT)
        self.process.wait()
        return False

    def go_on(self):
        """Lets it run to its end, and returns the exit code."""
        self.halt_when(lambda _: False)
        return self.process.returncode
