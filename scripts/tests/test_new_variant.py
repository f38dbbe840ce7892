"""`make new-variant` writes one file, or says why not and writes none."""

import importlib.util
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "new-variant.sh"
TEMPLATES = {"cpu": "cpu.cpp", "cuda": "cuda.cu", "numpy": "with_numpy.py", "triton": "with_triton.py"}


@pytest.fixture
def tree(checkout):
    for name in (
        "contract.hpp",
        "serial.cpp",
        "python/masks.py",
        *(f"templates/{t}" for t in TEMPLATES.values()),
    ):
        checkout.write(f"variants/sums/{name}", f"// {name}\n")
    checkout.write("variants/bare/contract.hpp")
    return checkout


def new_variant(tree, **changed):
    settings = {"PROBLEM": "sums", "NAME": "mine", "BACKEND": "cpu"} | changed
    before = set(tree.root.rglob("*"))
    result = tree.run("make", "new-variant", *(f"{key}={value}" for key, value in settings.items()))
    return result, set(tree.root.rglob("*")) - before


@pytest.mark.parametrize(
    ("backend", "file"),
    [("cpu", "mine.cpp"), ("cuda", "mine.cu"), ("numpy", "python/mine.py"), ("triton", "python/mine.py")],
)
def test_it_writes_the_back_end_s_template_and_nothing_else(tree, backend, file):
    result, written = new_variant(tree, BACKEND=backend)
    path = tree.root / f"variants/sums/{file}"
    assert (result.returncode, written) == (0, {path})
    assert path.read_text() == f"// templates/{TEMPLATES[backend]}\n"
    assert "build/tally bench --problem sums --variant mine --variant champion" in result.stdout
    assert ("Build" in result.stdout) == (path.suffix != ".py")


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"NAME": ""}, "make new-variant PROBLEM=p NAME=n"),
        *(({"NAME": name}, "lower-case letters") for name in ("Mine", "2x", "../x", 'a "b', "é", "n" * 41)),
        *(({"NAME": name}, "takes it for a group") for name in ("champion", "peer", "python")),
        ({"NAME": "serial", "BACKEND": "numpy"}, "variants/sums/serial.cpp exists"),
        ({"NAME": "masks"}, "variants/sums/python/masks.py exists"),
        ({"NAME": "masks", "BACKEND": "triton"}, "variants/sums/python/masks.py exists"),
        ({"NAME": "serial"}, "variants/sums/serial.cpp exists"),
        ({"NAME": "serial", "BACKEND": "cuda"}, "variants/sums/serial.cpp exists"),
        ({"PROBLEM": "sum"}, "unknown problem 'sum'; known: bare, sums"),
        ({"PROBLEM": "bare"}, "variants/bare/templates/cpu.cpp"),
        ({"BACKEND": "gpu"}, "it is cpu, cuda, numpy or triton"),
    ],
)
def test_it_refuses(tree, changed, message):
    result, written = new_variant(tree, **changed)
    assert result.returncode != 0 and not written
    assert message in result.stderr
    assert (tree.root / "variants/sums/serial.cpp").read_text() == "// serial.cpp\n"


def test_an_installed_python_variant_keeps_its_name(checkout):
    checkout.write("prefix/share/tallybench/variants/sums/templates/cpu.cpp")
    checkout.write("prefix/share/tallybench/python/variants/sums/python/masks.py")
    script = shutil.copy(SCRIPT, checkout.write("prefix/bin/tally-new-variant"))
    result = checkout.run(script, "sums", "masks", "cpu")
    assert result.returncode == 2 and "Tallybench ships sums/masks.py" in result.stderr


@pytest.mark.parametrize("backend", ["numpy", pytest.param("triton", marks=pytest.mark.gpu)])
def test_outside_a_checkout_the_printed_command_passes_a_python_template(
    checkout, tally, problem, backend, monkeypatch
):
    if not importlib.util.find_spec(backend):
        pytest.skip(f"{backend} is not installed")
    printed = checkout.run(str(SCRIPT), problem, "mine", backend).stdout
    program, *words = shlex.split(printed.splitlines()[1])
    assert (program, words[:3]) == ("tally", ["verify", "--load", f"variants/{problem}/python/mine.py"])
    monkeypatch.chdir(checkout.root)
    tally = replace(tally, sees_gpu=backend == "triton", variables={"TALLY_PYTHON": sys.executable})
    assert tally(*words).out.endswith("1 passed, 0 failed, 0 skipped\n")
