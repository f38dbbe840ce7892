"""Finds the problems and their peers, without importing any peer's library."""

import ast
import hashlib
import importlib
import importlib.util
import shutil
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from peers.api import Peer, Problem
from peers.runner.errors import InputError

PACKAGE = Path(__file__).resolve().parent.parent
PROBLEMS = PACKAGE / "problems"
GPU_LIBRARIES = ("torch", "cupy")


@dataclass(frozen=True)
class PeerFile:
    problem: str
    name: str
    summary: str
    peer: Peer

    @property
    def backend(self) -> str:
        return "cuda" if self.peer.library in GPU_LIBRARIES else "cpu"

    @property
    def feed(self) -> str:
        return "command" if self.peer.command else "resident"

    def is_installed(self) -> bool:
        if self.peer.ours or self.peer.library == "python":
            return True
        find = shutil.which if self.peer.command else importlib.util.find_spec
        return find(self.peer.library) is not None

    def module(self) -> ModuleType:
        return importlib.import_module(f"peers.problems.{self.problem}.{self.name}")


def problem_names() -> list[str]:
    return sorted(path.parent.name for path in PROBLEMS.glob("*/problem.py"))


def load_problem(name: str) -> Problem:
    problem: Problem = importlib.import_module(f"peers.problems.{name}.problem").PROBLEM
    return problem


def peer_files_of(problem: str) -> list[PeerFile]:
    paths = sorted((PROBLEMS / problem).glob("[!_.]*.py"))
    return [read_peer_file(path) for path in paths if path.stem != "problem"]


def read_peer_file(path: Path) -> PeerFile:
    try:
        tree = ast.parse(path.read_bytes(), path.name)
        for node in tree.body:
            match node:
                case ast.Assign([ast.Name("PEER")], ast.Call(ast.Name("Peer"), arguments, keywords)):
                    named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
                    peer = Peer(*map(ast.literal_eval, arguments), **named)
                    summary = (ast.get_docstring(tree) or "").partition("\n")[0].removesuffix(".")
                    return PeerFile(path.parent.name, path.stem, summary, peer)
    except (SyntaxError, ValueError, TypeError) as error:
        raise InputError(f"{path} is not a peer: {error}") from error
    raise InputError(f"{path} has no line PEER = Peer(...); start a helper's name with _")


def source_hash(problem: str) -> str:
    """As a run's, but of the problem's Python and then that which problems share."""
    paths = [*sorted((PROBLEMS / problem).glob("*.py")), *sorted(PROBLEMS.glob("*.py"))]
    lines = "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in paths)
    return hashlib.sha256(lines.encode()).hexdigest()
