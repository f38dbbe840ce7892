"""Find the nvcc of a major version of CUDA, or else install one from conda-forge."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from code_files import ROOT, fail

PACKAGES = ("cuda-nvcc-impl", "cuda-cudart-dev", "cuda-cudart-static", "cuda-cccl")
# Oldest first, each with the newest GCC that it accepts. The oldest lacks the most, so it is the best check.
RELEASES = {12: {"12.0": 12, "12.4": 13, "12.8": 14}, 13: {"13.0": 15}}


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: str
    architectures: tuple[int, ...]

    @property
    def command(self) -> list[str]:
        # conda's nvcc names its host compiler in this variable, and naming it twice is a warning.
        named = "-ccbin" in os.environ.get("NVCC_PREPEND_FLAGS", "")
        return [str(self.nvcc), *([] if named else ["-ccbin", host_compiler()])]


def host_compiler() -> str:
    name = os.environ.get("CUDAHOSTCXX") or "g++"
    if path := shutil.which(name):
        return path
    fail(f"nvcc needs a host compiler, and there is no {name}; install it, or set CUDAHOSTCXX")


def output_of(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout
    except OSError:
        return ""


def toolkit_at(nvcc: str | Path, major: int) -> Toolkit | None:
    path = shutil.which(nvcc)
    version = path and re.search(rf"release ({major}\.\d+)", output_of(path, "--version"))
    if not path or not version:
        return None
    codes = re.findall(r"^sm_(\d+)$", output_of(path, "--list-gpu-code"), re.M)
    return Toolkit(Path(path).absolute(), version[1], tuple(sorted(map(int, codes))))


def release_for_host(major: int) -> str:
    gcc = re.match(r"\d+", output_of(host_compiler(), "-dumpversion"))
    for release, newest_gcc in RELEASES[major].items():
        if gcc and int(gcc[0]) <= newest_gcc:
            return release
    fail(
        f"CUDA {major} needs GCC {max(RELEASES[major].values())} or older; name one with CUDAHOSTCXX,"
        f" or name an nvcc that accepts {host_compiler()} with NVCC{major}"
    )


def from_conda(major: int) -> Toolkit:
    release = release_for_host(major)
    prefix = ROOT / ".cache" / f"cuda-{release}"
    complete = prefix / "complete"
    if not complete.exists():
        packages = [f"{name}={release}" for name in PACKAGES]
        conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        if conda is None:
            fail(
                f"CUDA {major} was not found. Name its compiler with NVCC{major}=/path/to/nvcc, or put"
                f" micromamba, mamba or conda on PATH to have these installed: {' '.join(packages)}"
            )
        print(f"Set-up: installing CUDA {release} into {os.path.relpath(prefix)}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        command = [conda, "create", "--quiet", "--yes", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", *packages]
        if subprocess.run(command, stdout=sys.stderr).returncode != 0:
            fail(f"CUDA {major} could not be installed by: {shlex.join(command)}")
    if toolkit := toolkit_at(prefix / "bin/nvcc", major):
        complete.touch()
        return toolkit
    fail(f"{prefix} has no working nvcc; delete it, or name one with NVCC{major}")


def find_toolkit(major: int) -> Toolkit:
    """The one that NVCC<major> names, else one that is installed, else conda-forge's."""
    if named := os.environ.get(f"NVCC{major}"):
        if toolkit := toolkit_at(named, major):
            return toolkit
        fail(f"NVCC{major} names {named}, which is not an nvcc of CUDA {major}")
    folders = [*map(Path, os.get_exec_path()), *sorted(Path("/usr/local").glob("cuda*/bin"))]
    for nvcc in (Path(os.environ.get("CUDACXX", "nvcc")), *(folder / "nvcc" for folder in folders)):
        if toolkit := toolkit_at(nvcc, major):
            return toolkit
    return from_conda(major)
