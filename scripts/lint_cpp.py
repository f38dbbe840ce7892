#!/usr/bin/env python3
"""Check C, C++ and CUDA with clang-format and clang-tidy: the named files, or all of them."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from affected import changed_code
from code_files import ROOT, fail, named_files, sources_reaching, text_of


def find_tool(name: str) -> str:
    found = subprocess.run([ROOT / "scripts/find-llvm.sh", name], capture_output=True, text=True)
    if found.returncode != 0:
        fail(f"{name} is not installed; 'make lint' installs it")
    return found.stdout.strip().split(" ", 1)[1]


def parsing_flags(command: str, directory: Path) -> list[str]:
    """The macros and include paths of a GCC or nvcc command; clang would reject much of the rest."""
    flags: list[str] = []
    words = iter(shlex.split(command))
    for word in words:
        if word == "--options-file":
            flags += parsing_flags((directory / next(words)).read_text("utf-8"), directory)
        elif match := re.fullmatch(r"(-isystem|-I|-D|-U)=?(.*)", word, re.S):
            flag, value = match[1], match[2] or next(words)
            flags.append(flag + (value if flag in ("-D", "-U") else str(directory / value)))
    return flags


class Build:
    """What a configured build folder knows about how to parse each source."""

    def __init__(self, folder: Path) -> None:
        database = folder / "compile_commands.json"
        if not database.is_file():
            fail(f"{database} is missing; run 'make configure'")
        self.flags = {
            Path(entry["file"]).resolve(): parsing_flags(entry["command"], Path(entry["directory"]))
            for entry in json.loads(database.read_text("utf-8"))
        }
        # CMake records here the toolkit behind nvcc, which may itself be a wrapper script.
        records = "".join(map(text_of, folder.glob("CMakeFiles/*/CMakeCUDACompiler.cmake")))
        toolkit = re.search(r'CMAKE_CUDA_COMPILER_TOOLKIT_ROOT "(.+)"', records)
        compiles_cuda = any(path.suffix == ".cu" for path in self.flags)
        self.toolkit = Path(toolkit[1]) if toolkit and compiles_cuda else None

    def can_parse(self, source: Path) -> bool:
        """A source may need what this build lacks: CUDA, or MPI."""
        if source in self.flags:
            return True
        if source.is_relative_to(ROOT / "harness/mpi"):
            return False
        return self.toolkit is not None or source.suffix != ".cu"

    def clang_flags(self, source: Path) -> list[str]:
        # A source that this build leaves out borrows the flags of its nearest neighbour.
        nearest = max(self.flags, key=lambda path: (path == source, len(os.path.commonpath([path, source]))))
        flags = [f"-I{ROOT}", f"-I{ROOT}/library/include", *self.flags[nearest], "-UNDEBUG"]
        if source.is_relative_to(ROOT / "library/python"):  # which only pip builds
            paths = sysconfig.get_paths()
            flags += [f"-isystem{paths['include']}", f"-isystem{paths['purelib']}/nanobind/include"]
        if source.suffix == ".c":
            return ["-std=c11", *flags]
        flags.append("-std=c++20")
        if source.suffix == ".cu":
            return flags + self.cuda_flags()
        # omp.h may belong to another version of LLVM than clang-tidy does.
        omp_headers = sorted(Path("/usr/lib").glob("llvm-*/lib/clang/*/include/omp.h"))
        return [*flags, "-fopenmp", *(f"-idirafter{header.parent}" for header in omp_headers[-1:])]

    def cuda_flags(self) -> list[str]:
        """The host pass, which parses and checks the bodies of kernels too."""
        return [
            "-xcuda",
            "--cuda-host-only",
            "--cuda-gpu-arch=sm_90",
            f"--cuda-path={self.toolkit}",
            "-nocudalib",
            "-Wno-unknown-cuda-version",
            f"-idirafter{self.toolkit}/include",
            f"-isystem{self.toolkit}/include/cccl",
        ]


def run_format(files: list[Path], reformat: bool) -> bool:
    mode = ["-i"] if reformat else ["--dry-run", "-Werror"]
    passed = not files or subprocess.run([find_tool("clang-format"), *mode, *files]).returncode == 0
    verdict = "clean" if passed else "to be mended by make format"
    print(f"clang-format: {len(files)} files, {verdict}", flush=True)
    return passed


def run_tidy(sources: list[Path], build: Build, jobs: int) -> bool:
    tool = find_tool("clang-tidy")
    skipped = [os.path.relpath(source) for source in sources if not build.can_parse(source)]
    if skipped:
        print(f"notice: the build lacks CUDA or MPI, so clang-tidy skips {', '.join(skipped)}", flush=True)
    sources = [source for source in sources if build.can_parse(source)]

    def passes(source: Path) -> bool:
        command = [tool, "--quiet", str(source), "--", *build.clang_flags(source)]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            print(
                f"{result.stdout or result.stderr}clang-tidy failed on {os.path.relpath(source)}", flush=True
            )
        return result.returncode == 0

    with ThreadPoolExecutor(jobs) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {len(sources)} sources, {failures} with findings")
    return failures == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build folder")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="files at a time")
    parser.add_argument("--base", help="run clang-tidy only on what changes since this commit can affect")
    parser.add_argument("--reformat", action="store_true", help="format in place and check nothing")
    options = parser.parse_args()
    files = named_files(options.paths)
    passed = run_format(files, options.reformat)
    if not options.reformat:
        sources = sources_reaching(changed_code(files, options.base))
        passed &= run_tidy(sources, Build(options.build), max(1, options.jobs))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
