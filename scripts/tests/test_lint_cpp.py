"""Which files reach clang-tidy, and with which flags."""

import json
import sys

import pytest


@pytest.fixture
def project(checkout):
    checkout.write("a/inner.hpp")
    checkout.write("a/outer.cuh", '#include "a/inner.hpp"\n')
    checkout.write("a/kernel.cu", '#include "a/outer.cuh"\n')
    checkout.write("a/host.cpp")
    checkout.write("build/CMakeCache.txt")
    checkout.write("build/generated.cpp")
    checkout.stub("clang-format-22")
    checkout.stub("clang-tidy-22")
    return checkout


def lint(project, *paths, cuda=True):
    commands = {"a/host.cpp": "c++ -DHOST -Wlogical-op"}
    if cuda:
        commands["a/kernel.cu"] = "nvcc -DDEVICE --options-file includes.rsp -isystem=/extra -lineinfo"
        project.write("build/includes.rsp", '-I"/listed"')
        project.write("build/CMakeFiles/3/CMakeCUDACompiler.cmake", 'CMAKE_CUDA_COMPILER_TOOLKIT_ROOT "/kit"')
    entries = [
        {"directory": str(project.root / "build"), "file": str(project.root / name), "command": command}
        for name, command in commands.items()
    ]
    project.write("build/compile_commands.json", json.dumps(entries))
    return project.run(sys.executable, "scripts/lint_cpp.py", *paths)


def test_a_header_is_checked_through_its_includers_with_clangs_flags(project):
    assert lint(project, "a/inner.hpp").returncode == 0
    (call,) = project.calls("clang-tidy-22")
    assert "kernel.cu" in call
    assert {"-DDEVICE", "-I/listed", "-isystem/extra", "--cuda-path=/kit"} <= set(call.split())
    assert "-lineinfo" not in call


def test_without_a_toolkit_cuda_is_formatted_but_not_tidied(project):
    result = lint(project, cuda=False)
    assert result.returncode == 0
    assert "skips a/kernel.cu" in result.stdout
    assert "clang-format: 4 files" in result.stdout
    assert len(project.calls("clang-tidy-22")) == 1


@pytest.mark.parametrize("tool", ["clang-format-22", "clang-tidy-22"])
def test_a_finding_fails_the_check(project, tool):
    project.stub(tool, "echo finding; exit 1")
    result = lint(project)
    assert result.returncode == 1
    assert "finding\n" in result.stdout


def test_with_a_base_only_what_a_change_reaches_is_tidied(project):
    base = project.commit()
    project.write("a/inner.hpp", "// changed")
    assert "clang-format: 4 files" in lint(project, "--base", base).stdout
    (call,) = project.calls("clang-tidy-22")
    assert "kernel.cu" in call


def test_an_unknown_file_is_bad_usage(project):
    assert lint(project, "a/absent.cpp").returncode == 2
