"""Each problem's file to paste builds alone with plain nvcc, and checks its own answer."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
pytestmark = [pytest.mark.builds, pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")]


def build_and_run(problem, folder, **variables):
    shutil.copy(ROOT / "variants" / problem / "standalone" / f"{problem}.cu", folder)
    subprocess.run(["nvcc", f"{problem}.cu"], cwd=folder, check=True)
    return subprocess.run([folder / "a.out"], env=os.environ | variables, capture_output=True, text=True)


def test_without_a_gpu_it_fails_and_says_why(problem, tmp_path):
    run = build_and_run(problem, tmp_path, CUDA_VISIBLE_DEVICES="")
    assert run.returncode != 0 and run.stdout == "" and "CUDA" in run.stderr


@pytest.mark.gpu
def test_its_answer_is_right(problem, tmp_path):
    run = build_and_run(problem, tmp_path)
    assert run.returncode == 0 and run.stdout and "WRONG" not in run.stdout
