"""The GPU architectures that a build gets for those that a user names."""

import json
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CUDA_12_0 = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
CUDA_13_0 = "75 80 86 87 88 89 90 100 110 103 120 121"


@pytest.mark.parametrize(
    ("known", "word", "spelt"),
    [
        (CUDA_12_0, "all-major", "70-real;80-real;90"),
        (CUDA_12_0, "all", "70-real;72-real;75-real;80-real;86-real;87-real;89-real;90"),
        (CUDA_13_0, "all-major", "75-real;80-real;90-real;100-real;110-real;120"),
        ("90 100 110 103 120 121", "all", "90-real;100-real;103-real;110-real;120;121-real"),
    ],
)
def test_all_means_all_that_can_run_the_kernels(tmp_path, known, word, spelt):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text(f"#!/bin/sh\nprintf 'sm_%s\\n' {known}\n")
    nvcc.chmod(0o755)
    (too_old,) = re.findall(r'set\(tally_too_old ".*"\)', (ROOT / "cmake/Compilers.cmake").read_text())
    (tmp_path / "ask.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        {too_old}
        set(CMAKE_CUDA_COMPILER "{nvcc}")
        set(CMAKE_CUDA_ARCHITECTURES {word})
        include("{ROOT}/cmake/EveryCudaArchitecture.cmake")
        message("${{CMAKE_CUDA_ARCHITECTURES}}")
    """)
    said = subprocess.run(["cmake", "-P", tmp_path / "ask.cmake"], capture_output=True, text=True)
    assert said.stderr == f"{spelt}\n"


@pytest.mark.builds
def test_a_build_refuses_what_is_too_old_and_takes_the_rest(tmp_path):
    def configure(architectures):
        flags = ["-DTALLY_PROGRAM=OFF", f"-DCMAKE_CUDA_ARCHITECTURES={architectures}"]
        return subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path, *flags], capture_output=True, text=True)

    def machine_code():
        commands = json.loads((tmp_path / "compile_commands.json").read_text())
        return {tuple(re.findall(r"sm_(\d+)", e["command"])) for e in commands if e["file"].endswith(".cu")}

    assert configure("75;90").returncode == 0
    if not machine_code():
        pytest.skip("there is no CUDA")
    assert machine_code() == {("75", "90")}

    refused = configure("61;80")
    assert refused.returncode != 0 and "need sm_70 or later. Take 61 out" in " ".join(refused.stderr.split())

    assert configure("all-major").returncode == 0
    (numbers,) = machine_code()
    assert numbers[:3] in {("70", "80", "90"), ("75", "80", "90")}
