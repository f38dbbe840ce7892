"""Runs the commands of docs/own-program.md as they are written, and checks what a user's build gets."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/own-program.md").read_text()
WITH_CMAKE, WITHOUT_CMAKE, FROM_GIT = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
HEADER = (ROOT / "library/include/tallybench/tallybench.h").read_text()
STRICT = {
    "CFLAGS": "-std=c99 -Wall -Wextra -Wpedantic -Werror",
    "CXXFLAGS": "-Wall -Wextra -Wpedantic -Werror",
    "CUDAFLAGS": "-Werror=all-warnings",
}
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}

pytestmark = pytest.mark.builds


def shell(commands: str, folder: Path, variables: dict[str, str] | None = None) -> str:
    environment = os.environ | {"PWD": str(folder)} | (variables or {})
    done = subprocess.run(
        ["bash", "-ec", commands], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def outcomes(output: str) -> dict[str, str]:
    return dict(re.findall(r"Test +#\d+: (\w+) \.+ *\**(\w+)", output))


def cache_entry(build: Path, name: str) -> str | None:
    found = re.search(rf"^{name}:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else None


def cuda_compiler(build: Path) -> str | None:
    """The one that a build enabled."""
    records = "".join(path.read_text() for path in build.glob("CMakeFiles/*/CMakeCUDACompiler.cmake"))
    found = re.search(r'set\(CMAKE_CUDA_COMPILER "(.+)"\)', records)
    return found[1] if found else None


def test_a_champion_is_compiled_once_for_the_program_and_the_library(tally, problems):
    commands = json.loads((tally.path.parent / "compile_commands.json").read_text())
    champions = [entry for entry in tally("list", "--json").json() if entry["champion"]]
    assert len(champions) >= len(problems)
    for champion in champions:
        stem = ROOT / "variants" / champion["problem"] / champion["variant"]
        (command,) = [c["command"] for c in commands if Path(c["file"]).resolve().with_suffix("") == stem]
        assert "/tally_champions.dir/" in command


@pytest.fixture(scope="module")
def checkout(tally, copy_checkout, tmp_path_factory):
    """A repository with only what plain `make` builds, in which the page's first commands have run."""
    folder = tmp_path_factory.mktemp("checkout")
    nvcc = cuda_compiler(tally.path.parent)
    compiler = {"CUDACXX": nvcc} if nvcc else {}
    without_set_up_or_run = "-o packages -o venv -o optional-datasets TALLY=true REPORT=true"
    shell(f"make {without_set_up_or_run}", folder, copy_checkout(folder) | compiler | {"MAKEFLAGS": ""})
    output = shell(WITH_CMAKE, folder, STRICT | NO_GPU | compiler)
    (folder / "output.txt").write_text(output)
    return folder


def test_the_examples_pass_against_an_installation(checkout):
    output = (checkout / "output.txt").read_text()
    got = outcomes(output)
    assert got["count_words"] == got["price_table"] == got["value_portfolios"] == "Passed"
    if cuda_compiler(checkout / "build"):
        assert got["own_kernel"] == "Skipped"
        assert "no usable GPU" in output


def test_make_has_built_all_that_can_be_installed(checkout):
    assert shell("cmake --install build --prefix whole >/dev/null && whole/bin/tally --version", checkout)


@pytest.mark.gpu
def test_the_cuda_example_passes(checkout):
    assert "price 1: 0.75\n" in shell("build-examples/own_kernel", checkout)


def test_a_c_compiler_is_enough(checkout):
    assert '6 words, with "not" at byte 9\n' in shell(WITHOUT_CMAKE, checkout)


def test_the_library_exports_the_c_header_and_nothing_else(checkout):
    symbols = shell("nm -D --defined-only --format=just-symbols build-prefix/lib/libtallybench.so", checkout)
    assert sorted(symbols.split()) == sorted(re.findall(r"^\w.* (tallybench_\w+)\(", HEADER, re.MULTILINE))


def test_the_library_takes_no_lock_that_its_caller_could_hold(checkout):
    symbols = shell("nm -D --undefined-only build-prefix/lib/libtallybench.so", checkout)
    assert "omp_get_thread_num" in symbols
    assert "GOMP_critical_start" not in symbols  # an `omp critical` without a name


def test_the_library_loads_nothing_of_the_harness_and_no_cuda_runtime(checkout):
    needed = re.findall(
        r"NEEDED +lib([^.]+)", shell("objdump -p build-prefix/lib/libtallybench.so", checkout)
    )
    assert "c" in needed
    assert set(needed) <= {"c", "m", "dl", "rt", "pthread", "gcc_s", "stdc++", "gomp", "omp", "hwy"}


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    """A repository of the working tree, in which the examples are built from its URL."""
    folder = tmp_path_factory.mktemp("repository")
    for part in ("cmake", "examples", "harness", "library", "variants"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    alone = {"GIT_CONFIG_GLOBAL": os.devnull}
    commit = "git -c user.name=test -c user.email=test@example.invalid commit -qm test"
    shell(f"git init -qb main && git add . && {commit}", folder, alone)
    # One instruction set, and a build type with no flags, keep this quick.
    quick = {"CXXFLAGS": "-DHWY_COMPILE_ONLY_STATIC", "CMAKE_BUILD_TYPE": "Plain", "CCACHE_DISABLE": "1"}
    output = shell(FROM_GIT, folder, alone | quick | {"CMAKE_GENERATOR": "Unix Makefiles"})
    (folder / "output.txt").write_text(output)
    return folder


def test_the_examples_pass_from_a_git_url_and_are_the_only_tests(fetched):
    output = (fetched / "output.txt").read_text()
    got = outcomes(output)
    if cuda_compiler(fetched / "build-fetched"):
        assert got.pop("own_kernel") == "Skipped"
        assert "built without CUDA" in output
    assert got == {"count_words": "Passed", "price_table": "Passed", "value_portfolios": "Passed"}


def test_fetching_needs_none_of_the_programs_libraries(fetched):
    build = fetched / "build-fetched"
    assert cache_entry(build, "hwy_DIR")
    for package in ("fmt", "benchmark", "CLI11", "nlohmann_json", "absl", "GTest"):
        assert cache_entry(build, f"{package}_DIR") is None
    included = "".join(path.read_text() for path in build.rglob("*.o.d"))
    assert "/hwy/" in included
    assert not re.search(r"/(fmt|benchmark|CLI|nlohmann|absl|gtest)/|/(xxhash|zlib)\.h", included)


def test_fetching_leaves_the_users_flags_and_installation_alone(fetched):
    build = fetched / "build-fetched"
    flags = (build / "CMakeFiles/value_portfolios.dir/flags.make").read_text()
    assert "library/include" in flags
    assert not re.search(r"-fopenmp|-ffp-contract|-Wall|-O3|-fvisibility", flags)
    shell("cmake --install build-fetched --prefix prefix", fetched)
    assert not (fetched / "prefix").exists()


@pytest.mark.parametrize(
    ("before", "after", "ours"),
    [
        ("", "enable_language(CUDA)", r"\d+"),
        # What CMake chooses under CUDA 12, and too old for the kernels.
        ("enable_language(CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 52)", "", r"[7-9]\d|1\d\d"),
        ("enable_language(CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 61 80 90)", "", "80;90"),
    ],
    ids=["enabled_later", "too_old", "some_too_old"],
)
def test_a_parent_keeps_its_own_cuda_architectures(tally, tmp_path, before, after, ours):
    nvcc = cuda_compiler(tally.path.parent)
    if nvcc is None:
        pytest.skip("the build has no CUDA")
    (tmp_path / "mine.cu").touch()
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(Parent CXX)
        {before}
        add_subdirectory("{ROOT}" tallybench)
        {after}
        add_executable(mine mine.cu)
        get_target_property(ours tally_champions CUDA_ARCHITECTURES)
        message(STATUS "ours: ${{ours}}")
        message(STATUS "theirs: ${{CMAKE_CUDA_ARCHITECTURES}}")
    """)
    output = shell("cmake -S . -B build", tmp_path, {"CUDACXX": nvcc})
    chosen = dict(re.findall(r"^-- (ours|theirs): (.*)$", output, re.MULTILINE))
    assert re.fullmatch(ours, chosen["ours"])
    assert not before or before.endswith(f" {chosen['theirs'].replace(';', ' ')})")
    assert cache_entry(tmp_path / "build", "CMAKE_BUILD_TYPE") == os.environ.get("CMAKE_BUILD_TYPE", "")
