#!/usr/bin/env python3
"""Compile CUDA files with CUDA 12 and 13, for sm_75 to sm_120, with warnings as errors."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from affected import changed_code
from code_files import ROOT, code_under, fail, named_files, sources_reaching, text_of
from cuda_toolkits import Toolkit, find_toolkit

OLDEST, NEWEST = 75, 120
# Host code is checked but not generated: the build does that, with the same host compiler.
FLAGS = ["-O3", "-DNDEBUG", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror,-fsyntax-only"]


@dataclass(frozen=True)
class Target:
    toolkit: Toolkit
    architecture: int
    # Host code is the same for every architecture, and takes most of the time.
    with_host_code: bool = False

    def __str__(self) -> str:
        return f"CUDA {self.toolkit.version}, sm_{self.architecture}"

    def command(self, source: Path) -> list[str]:
        # An example is a user's program: it has an older standard, and only the library's headers.
        example = source.parent == ROOT / "examples"
        return [
            *self.toolkit.command,
            *(["-std=c++17"] if example else ["-std=c++20", f"-I{ROOT}"]),
            f"-I{ROOT}/library/include",
            *FLAGS,
            f"-arch=sm_{self.architecture}",
            "-c" if self.with_host_code else "-cubin",
            str(source),
        ]


Plan = dict[Target, list[Path]]


def cuda_sources(files: list[Path]) -> list[Path]:
    return [source for source in sources_reaching(files) if source.suffix == ".cu"]


def telling_architectures(toolkit: Toolkit, branching: list[Path]) -> list[int]:
    """The ends of the range, and the lowest of each stretch in which the files' branches go the same way."""
    known = [number for number in toolkit.architectures if OLDEST <= number <= NEWEST]
    starts = {0}  # of the stretches, as values of the macro
    for relation, bound in re.findall(r"__CUDA_ARCH__\s*([<>=!]+)\s*(\d+)", "".join(map(text_of, branching))):
        if relation not in (">", "<="):
            starts.add(int(bound))
        if relation not in (">=", "<"):
            starts.add(int(bound) + 1)
    return sorted({next((n for n in known if 10 * n >= start), known[-1]) for start in starts} | {known[-1]})


def telling_sources(sources: list[Path], branching: list[Path]) -> list[Path]:
    """Those that branch on the architecture, the champions, and an includer of every header that branches."""
    chosen = {path for path in sources if path in branching or "Role::champion" in text_of(path)}
    for path in branching:
        includers = [source for source in cuda_sources([path]) if source in sources]
        if chosen.isdisjoint(includers):
            chosen.update(includers[:1])
    return sorted(chosen)


def short_plan(old: Toolkit, new: Toolkit, sources: list[Path]) -> Plan:
    """Every file at the two far corners, and some between. The build has the newer CUDA's host code."""
    plan = {Target(old, OLDEST, with_host_code=True): sources, Target(new, NEWEST): sources}
    branching = [path for path in code_under(ROOT) if "__CUDA_ARCH__" in text_of(path)]
    telling = telling_sources(sources, branching)
    for toolkit, done in ((old, OLDEST), (new, NEWEST)):
        numbers = telling_architectures(toolkit, branching)
        plan |= {Target(toolkit, number): telling for number in numbers if number != done}
    return plan


def full_plan(toolkits: list[Toolkit], sources: list[Path], architectures: str) -> Plan:
    """Every file for each of the architectures, with each toolkit that knows it."""
    known = sorted({number for toolkit in toolkits for number in toolkit.architectures if number >= OLDEST})
    names = list(map(str, known))
    wanted = names if architectures == "all" else re.split(r"[\s,;]+", architectures.strip())
    for name in wanted:
        if name not in names:
            fail(f"'{name}' is not an architecture; give 'all', or some of {' '.join(names)}")
    plan: Plan = {}
    for toolkit in toolkits:
        numbers = [number for number in toolkit.architectures if str(number) in wanted]
        plan |= {Target(toolkit, number, with_host_code=number == numbers[0]): sources for number in numbers}
    return plan


def complaints(target: Target, source: Path) -> str:
    """What the compiler said, if it failed or said anything: not every warning can be made an error."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*target.command(source), "-o", f"{folder}/out"]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return result.stdout + result.stderr or (f"exit code {result.returncode}\n" if result.returncode else "")


def require_working(toolkit: Toolkit) -> None:
    """A host compiler that nvcc refuses is one error, and not one in each file."""
    with tempfile.NamedTemporaryFile(suffix=".cu") as empty:
        if said := complaints(Target(toolkit, OLDEST), Path(empty.name)):
            fail(f"{toolkit.nvcc} cannot compile an empty file (see CUDAHOSTCXX):\n{said}")


def run(plan: Plan, jobs: int) -> bool:
    def failed(work: tuple[Target, Path]) -> Target | None:
        target, source = work
        if not (said := complaints(target, source)):
            return None
        command = shlex.join([*target.command(source), "-o", os.devnull])
        print(f"{said}{os.path.relpath(source)} failed with {target}: {command}\n", flush=True)
        return target

    with ThreadPoolExecutor(jobs) as pool:
        work = [(target, source) for target, sources in plan.items() for source in sources]
        failures = Counter(filter(None, pool.map(failed, work)))
    for target, sources in plan.items():
        if sources:
            print(f"{target}: {len(sources)} files, {failures[target]} failed")
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    parser.add_argument("--architectures", help="compile every file for these, such as '86 89', or for 'all'")
    parser.add_argument("--base", help="compile only what changes since this commit can affect")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="files at a time")
    options = parser.parse_args()
    sources = cuda_sources(changed_code(named_files(options.paths), options.base))
    if not sources and options.base:
        print(f"No change since {options.base} affects CUDA code")
        return 0
    if not sources:
        fail(f"no .cu file is or includes one of {', '.join(map(str, options.paths))}")
    old, new = toolkits = [find_toolkit(12), find_toolkit(13)]
    for toolkit in toolkits:
        require_working(toolkit)
    if options.architectures is None:
        plan = short_plan(old, new, sources)
    else:
        plan = full_plan(toolkits, sources, options.architectures)
    return 0 if run(plan, max(1, options.jobs)) else 1


if __name__ == "__main__":
    sys.exit(main())
