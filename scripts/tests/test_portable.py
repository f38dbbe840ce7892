"""Which CUDA files are compiled for what, and where the compilers come from."""

import re
import shutil
import sys
from pathlib import Path

import pytest

KNOWN = {12: "50 70 75 80 86 89 90", 13: "75 80 86 89 90 100 120 121"}
EVERY_FILE = {"plain", "champion", "user", "branches", "example"}


def nvcc(major, compiling=""):
    return f"""case $1 in
      --version) echo 'Cuda compilation tools, release {major}.0, V{major}.0.1' ;;
      --list-gpu-code) printf 'sm_%s\\n' {KNOWN[major]} ;;
      *) :; {compiling}
    esac"""


@pytest.fixture
def project(checkout):
    checkout.write("a/plain.cu")
    checkout.write("a/champion.cu", ".role = Role::champion")
    checkout.write("a/branches.cu", "#if __CUDA_ARCH__ >= 900\n#endif\n")
    checkout.write("a/piece.cuh", "#if __CUDA_ARCH__ > 800\n#endif\n")
    checkout.write("a/templates/user.cu", '#include "a/piece.cuh"\n')
    checkout.write("examples/example.cu")
    checkout.write("build/CMakeCache.txt")
    checkout.write("build/generated.cu")
    checkout.stub("g++", "echo 12")
    for major in KNOWN:
        checkout.stub(f"nvcc{major}", nvcc(major))
    return checkout


def portable(project, *words, **variables):
    variables = {"NVCC12": "nvcc12", "NVCC13": "nvcc13"} | variables
    return project.run(sys.executable, "scripts/portable.py", *words, **variables)


def compiled(project, major):
    """The files' stems, by architecture and by whether the host code was compiled."""
    found = {}
    for call in project.calls(f"nvcc{major}"):
        if match := re.search(rf"-arch=sm_(\d+) (-c|-cubin) {re.escape(str(project.root))}/(\S+)", call):
            assert "-Werror=all-warnings" in call and "-Wall,-Wextra,-Werror" in call
            found.setdefault((int(match[1]), match[2]), set()).add(Path(match[3]).stem)
    return found


def test_with_a_base_only_what_a_change_reaches_is_compiled(project):
    base = project.commit()
    assert portable(project, "--base", base).returncode == 0 and not project.calls("nvcc12")
    project.write("a/piece.cuh", "// changed")
    assert portable(project, "--base", base).returncode == 0
    assert compiled(project, 12) == {(75, "-c"): {"user"}}


def test_a_header_of_the_library_reaches_the_examples(project):
    project.write("library/include/tallybench/lookup.cuh")
    project.write("examples/example.cu", "#include <tallybench/lookup.cuh>\n")
    assert portable(project, "library").returncode == 0
    assert compiled(project, 12) == {(75, "-c"): {"example"}}


def test_every_file_meets_both_ends_and_some_meet_every_branch(project):
    assert portable(project).returncode == 0
    some = {"champion", "user", "branches"}
    between = {(86, "-cubin"): some, (90, "-cubin"): some}
    assert compiled(project, 12) == {(75, "-c"): EVERY_FILE} | between
    assert compiled(project, 13) == {(75, "-cubin"): some, (120, "-cubin"): EVERY_FILE} | between


@pytest.mark.parametrize(
    ("named", "old", "new"),
    [("all", {75, 80, 86, 89, 90}, {75, 80, 86, 89, 90, 100, 120, 121}), ("89;100", {89}, {89, 100})],
)
def test_named_architectures_get_every_file(project, named, old, new):
    assert portable(project, "--architectures", named).returncode == 0
    for major, numbers in ((12, old), (13, new)):
        modes = {(number, "-c" if number == min(numbers) else "-cubin") for number in numbers}
        assert compiled(project, major) == dict.fromkeys(modes, EVERY_FILE)


@pytest.mark.parametrize("how", ["echo 'no good' >&2; exit 1", "echo 'ptxas warning: no good' >&2"])
def test_an_error_or_a_warning_fails_and_names_the_file_and_the_target(project, how):
    project.stub("nvcc13", nvcc(13, f'case "$*" in *sm_120*plain.cu*) {how} ;; esac'))
    result = portable(project)
    assert result.returncode == 1
    assert "no good\na/plain.cu failed with CUDA 13.0, sm_120: " in result.stdout
    assert "CUDA 13.0, sm_120: 5 files, 1 failed" in result.stdout
    assert "CUDA 12.0, sm_75: 5 files, 0 failed" in result.stdout


@pytest.mark.parametrize(
    ("words", "variables", "saying"),
    [
        (["--architectures", "75 61"], {}, "'61' is not an architecture"),
        (["LICENSE"], {}, "LICENSE is not a folder or a file ending in"),
        (["scripts"], {}, "no .cu file"),
        ([], {"NVCC12": "nvcc13"}, "NVCC12 names nvcc13, which is not an nvcc of CUDA 12"),
        ([], {"NVCC12": "/absent"}, "NVCC12 names /absent"),
        ([], {"CUDAHOSTCXX": "absent++"}, "there is no absent++"),
    ],
)
def test_bad_usage_is_named(project, words, variables, saying):
    result = portable(project, *words, **variables)
    assert result.returncode == 2 and saying in result.stderr


def test_a_refused_host_compiler_is_one_error(project):
    project.stub("nvcc12", nvcc(12, "echo 'unsupported GNU version' >&2; exit 1"))
    result = portable(project)
    assert result.returncode == 2 and result.stderr.count("unsupported GNU version") == 1


@pytest.fixture
def without_cuda_12(project):
    """Runs it with nothing but the stand-ins on PATH."""
    if any(Path("/usr/local").glob("cuda-12*/bin/nvcc")):
        pytest.skip("this machine has a CUDA 12 that would be found")
    for tool in ("mkdir", "cp"):
        (project.bin / tool).symlink_to(shutil.which(tool))
    return lambda: portable(project, NVCC12="", PATH=str(project.bin))


def test_a_missing_cuda_is_a_failure_that_says_what_is_needed(without_cuda_12):
    result = without_cuda_12()
    assert result.returncode == 2
    assert all(part in result.stderr for part in ("CUDA 12 was not found", "NVCC12=", "conda"))


def test_an_installed_cuda_is_preferred(project, without_cuda_12):
    project.stub("nvcc", nvcc(12))
    project.stub("conda")
    assert without_cuda_12().returncode == 0
    assert not project.calls("conda")


@pytest.mark.parametrize(("conda", "gcc", "release"), [("micromamba", 12, "12.0"), ("conda", 13, "12.4")])
def test_conda_installs_the_oldest_that_fits_once_it_works(project, without_cuda_12, conda, gcc, release):
    project.stub("g++", f"echo {gcc}")
    install = f'mkdir -p "$5/bin" && cp "{project.bin}/nvcc12" "$5/bin/nvcc"'
    project.stub(conda, f"{install}; exit 1")
    result = without_cuda_12()
    assert result.returncode == 2 and "CUDA 12 could not be installed" in result.stderr

    project.stub(conda, install)
    for _ in range(2):
        assert without_cuda_12().returncode == 0
    _, call = project.calls(conda)
    assert f"cuda-nvcc-impl={release}" in call
    assert compiled(project, 12)[75, "-c"] == EVERY_FILE
