"""Runs the built programs for the end-to-end tests. TALLY and TALLY_WITH_FIXTURES name them."""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn

import pytest

ROOT = Path(__file__).resolve().parent
STARTED_IN = Path.cwd()  # tests change folder
PATIENCE_SECONDS = 300
os.environ.setdefault("TALLY_PYTHON", sys.executable)  # which has NumPy
PROBLEMS = sorted(path.parent.name for path in ROOT.glob("variants/*/contract.hpp"))
# An input of several columns cannot be streamed from a file.
FILE_PROBLEMS = [name for name in PROBLEMS if name not in ("grid_binning", "portfolio_value")]
# Peers whose library is optional, and their problems.
OPTIONAL_PEERS = {
    "hyperscan": "find_first",
    "uthash": "portfolio_value",
    "cub_find": "find_first",
    "cuco_static_map": "portfolio_value",
}
# Stands in for TALLY_PYTHON: replays the answer to its first question, and passes on every other.
REPLAYING_PYTHON = """#!/bin/sh
question="$PATH $PYTHONPATH $*"
[ -e "$0.question" ] || {{ echo "$question" >"$0.question" && {python} "$@" >"$0.answer"; }}
read -r first <"$0.question"
[ "$question" != "$first" ] || exec cat "$0.answer"
exec {python} "$@"
"""


def strict_json(text: str) -> Any:
    def refuse(word: str) -> NoReturn:
        raise ValueError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


def in_one_round(words: Sequence[object]) -> list[object]:
    """Unless a test asks for more, since each round starts new workers."""
    return [*words] if "--rounds" in words else [*words, "--rounds", 1]


@dataclass(frozen=True)
class Finished:
    code: int
    raw: bytes
    err: str

    @property
    def out(self) -> str:
        return self.raw.decode()

    def json(self) -> Any:
        return strict_json(self.out)

    @property
    def warnings(self) -> list[str]:
        return re.findall(r"^warning: (.*)$", self.err, re.MULTILINE)

    def verdicts(self, problem: str) -> dict[str, dict[str, str]]:
        """What `verify` said of each variant, with the keys that a row of results has."""
        lines = re.findall(rf"^{problem}/(\w+) +(\w+): (.*)$", self.out, re.MULTILINE)
        return {variant: {"status": status, "reason": reason} for variant, status, reason in lines}


@dataclass(frozen=True)
class Results:
    """One problem's file from a run of `bench`, and what the run printed."""

    run: Finished
    path: Path

    @functools.cached_property
    def document(self) -> Any:
        return strict_json(self.path.read_text())

    @property
    def context(self) -> Any:
        return self.document["context"]

    @property
    def rows(self) -> list[Any]:
        return [*self.document["benchmarks"], *self.document["unmeasured"]]

    def where(self, **wanted: object) -> list[Any]:
        return [row for row in self.rows if all(row[key] == value for key, value in wanted.items())]

    def row(self, **wanted: object) -> Any:
        (row,) = self.where(**wanted)
        return row

    def of(self, problem: str) -> "Results":
        return Results(self.run, self.path.with_stem(problem))


@dataclass(frozen=True)
class Program:
    """It sees no GPU unless asked to, so that a test means the same on every machine."""

    path: Path
    sees_gpu: bool = False
    launcher: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)

    def with_gpu(self) -> "Program":
        return replace(self, sees_gpu=True)

    def with_temporary_folder(self, folder: Path) -> "Program":
        return replace(self, variables=self.variables | {"TMPDIR": str(folder)})

    def on_one_core(self) -> "Program":
        return replace(self, launcher=("taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))))

    def copied_to(self, folder: Path) -> "Program":
        """A copy with its libraries, but without the matrices and data in `share`."""
        folder.mkdir()
        (folder / "lib").symlink_to(self.path.parent / "lib")
        return replace(self, path=Path(shutil.copy(self.path, folder)))

    def start(self, *words: object, **streams: Any) -> "subprocess.Popen[bytes]":
        environment = os.environ | self.variables | ({} if self.sees_gpu else {"CUDA_VISIBLE_DEVICES": ""})
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*self.launcher, str(self.path), *map(str, words)]
        return subprocess.Popen(command, env=environment, **(pipes | streams))

    def __call__(self, *words: object, stdin: bytes = b"", code: int | None = 0) -> Finished:
        """Runs it, and requires the exit code unless that is None."""
        with self.start(*words) as process:
            try:
                out, err = process.communicate(stdin, timeout=PATIENCE_SECONDS)
            finally:
                process.kill()
        finished = Finished(process.returncode, out, err.decode())
        assert code in (None, finished.code), f"exit {finished.code}\n{finished.err}\n{out[:4000]!r}"
        return finished

    def rejects(self, *words: object, saying: Sequence[object], stdin: bytes = b"") -> None:
        """Requires exit 2, no output, no start on the work, and a message with all of `saying`."""
        finished = self(*words, stdin=stdin, code=2)
        assert finished.out == ""
        assert "measuring" not in finished.err and "verifying" not in finished.err
        message = finished.err.splitlines()[-1]
        assert message.startswith("tally: ")
        for part in saying:
            assert str(part) in message

    def solve(self, problem: str, text: bytes, *words: object) -> Any:
        """The JSON answer for a text on standard input."""
        return self("solve", problem, "-", "--json", *words, stdin=text).json()

    def generate(self, problem: str, dataset: str, size: object, *words: object) -> Finished:
        return self("generate", problem, "--dataset", dataset, "--size", size, "--out", "-", *words)

    def bench(
        self,
        out: Path,
        *words: object,
        problem: str = "linear_binning",
        stdin: bytes = b"",
        code: int | None = 0,
    ) -> Results:
        finished = self(
            "bench", "--problem", problem, "--out", out, *in_one_round(words), stdin=stdin, code=code
        )
        assert finished.code in (0, 1), finished.err
        return Results(finished, out / f"{problem}.json")

    def bench_groups(
        self,
        folder: Path,
        groups: list[dict[str, Any]],
        *words: object,
        problem: str = "linear_binning",
        budget: float = 60,
        code: int | None = 0,
    ) -> Results:
        """Runs a matrix in order, with few samples and a budget that a busy machine also meets."""
        matrix = folder / "matrix.json"
        matrix.write_text(
            json.dumps({"problem": problem, "budget": budget, "refine": 0.001, "groups": groups})
        )
        finished = self("bench", "--matrix", matrix, "--out", folder / "run", *in_one_round(words), code=code)
        assert finished.code in (0, 1), finished.err
        return Results(finished, folder / "run" / f"{problem}.json")

    def variants(self, **wanted: object) -> list[str]:
        """The names of those whose entry in `list --json` has the wanted values.

        As in the program's own choice, Python peers are left out unless `language` is given.
        """
        entries = self("list", "--json").json()
        entries = [
            e for e in entries if "language" in wanted or not (e["peer"] and e["language"] == "python")
        ]
        return [e["variant"] for e in entries if all(e[key] == value for key, value in wanted.items())]

    def installed(self, problem: str, **wanted: object) -> list[str]:
        """A problem's variants, less any whose library the build did not find."""
        names = self.variants(problem=problem, **wanted)
        return [name for name in names if name not in OPTIONAL_PEERS or has_library(name)]


def built(name: str) -> Program:
    path = (STARTED_IN / os.environ.get(name.upper(), ROOT / "build" / name)).resolve()
    if not path.is_file():
        pytest.fail(f"{path} is not built; run `make test`, or set {name.upper()}", pytrace=False)
    return Program(path)


@pytest.fixture(scope="session")
def python_variants_described_once(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Each `list`, `verify` and `bench` has Python read the shipped files: most of a short run's time."""
    stand_in = tmp_path_factory.mktemp("python") / "python"
    stand_in.write_text(REPLAYING_PYTHON.format(python=shlex.quote(os.environ["TALLY_PYTHON"] or "python3")))
    stand_in.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALLY_PYTHON", str(stand_in))
        built("tally")("list")
        yield


@pytest.fixture(scope="session")
def tally(python_variants_described_once: None) -> Program:
    return built("tally")


@pytest.fixture(scope="session")
def tally_with_fixtures(python_variants_described_once: None) -> Program:
    """The program with the faulty variants and the problem toy_words, whose runs are the quickest."""
    return built("tally_with_fixtures")


@pytest.fixture(scope="session")
def tally_mpi() -> Program:
    """With the variables that let root, as in a container, start it."""
    if "TALLY_MPI" not in os.environ or not shutil.which("mpirun"):
        pytest.skip("tally-mpi is not built, or there is no mpirun")
    allowed = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return Program(STARTED_IN / os.environ["TALLY_MPI"], variables=allowed)


@pytest.fixture(scope="session")
def installed(tally: Program, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The prefix of a `cmake --install` of the build under test, moved since, as a package's is."""
    folder = tmp_path_factory.mktemp("installed")
    command = ["cmake", "--install", str(tally.path.parent), "--prefix", str(folder / "first")]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return (folder / "first").rename(folder / "prefix")


@pytest.fixture(scope="session")
def copy_checkout(tally: Program) -> Callable[[Path], dict[str, str]]:
    """Fills a folder with the sources, and gives the variables with which `make` there reuses our objects."""
    tested = tally.path.parent
    cache = (tested / "CMakeCache.txt").read_text()
    settings = re.findall(r"^(TALLY_(?:CUDA|SANITIZE\w*)):\w+=(.*)$", cache, re.MULTILINE)
    settings += [("BUILD_TESTING", "OFF"), ("TALLY_MPI", "OFF")]
    launcher = str(ROOT / "cmake/tests/reuse-object.sh")

    def copy(to: Path) -> dict[str, str]:
        left_out = shutil.ignore_patterns("__pycache__", "cache")
        for name in ("cmake", "datasets", "examples", "harness", "library", "scripts", "variants"):
            shutil.copytree(ROOT / name, to / name, ignore=left_out)
        for name in ("CMakeLists.txt", "LICENSE", "Makefile"):
            shutil.copy(ROOT / name, to)
        return {
            "CMAKE_FLAGS": " ".join(f"-D{key}={value}" for key, value in settings),
            "CMAKE_CXX_COMPILER_LAUNCHER": launcher,
            "CMAKE_CUDA_COMPILER_LAUNCHER": launcher,
            "REUSE_FROM": str(tested),
            "REUSE_IN": str(to / "build"),
        }

    return copy


@pytest.fixture(scope="session")
def problems() -> list[str]:
    """The shipped ones."""
    return PROBLEMS


@pytest.fixture(params=PROBLEMS)
def problem(request: pytest.FixtureRequest) -> str:
    """Each shipped problem in turn. A wider scope would make pytest repeat each module's shared runs."""
    return str(request.param)


@pytest.fixture(scope="session")
def file_problems() -> list[str]:
    """Those that have the file feeds."""
    return FILE_PROBLEMS


@pytest.fixture(params=FILE_PROBLEMS)
def file_problem(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="session")
def bible(tally: Program) -> bytes:
    """The text that the program repeats. Without it the test is skipped."""
    path = tally.path.parent / "share" / "data" / "bible_kjv.txt"
    if not path.is_file():
        pytest.skip("the Bible is not fetched; run `make datasets`")
    return path.read_bytes()


@pytest.fixture
def here(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@functools.cache
def has_library(peer: str) -> bool:
    words = ("--problem", OPTIONAL_PEERS[peer], "--variant", peer, "--case", "small/edges*")
    return (
        "installed when the program was built"
        not in built("tally").with_gpu()("verify", *words, code=None).out
    )


@functools.cache
def why_no_gpu() -> str:
    words = ("verify", "--require-gpu", "--variant", "serial", "--case", "small/reuse")
    finished = built("tally").with_gpu()(*words, code=None)
    return finished.err.strip() if "no usable GPU" in finished.err else ""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if "installed" in getattr(item, "fixturenames", ()):
            item.add_marker("builds")


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Under sanitizers, only the folders that test the program are of use."""
    wanted = any(collection_path.is_relative_to(ROOT / name) for name in ("datasets", "harness", "variants"))
    return (config.getoption("sanitized") and not wanted) or None


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--sanitized", action="store_true", help="the programs are built with sanitizers")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.config.getoption("sanitized"):
        runs_a_program = {"tally", "tally_with_fixtures"} & set(getattr(item, "fixturenames", ()))
        if not runs_a_program or any(map(item.get_closest_marker, ("builds", "uninstrumented"))):
            pytest.skip("not under sanitizers")
    if item.get_closest_marker("gpu") and why_no_gpu():
        pytest.skip(why_no_gpu())
